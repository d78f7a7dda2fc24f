/** What the page says about itself and around the selection, which can settle "he", "now" and "I" without a question. */

import { asDay, creditsOf, POSTS, shown, turnsOn } from "./segments.js";
import { rangeOver, readRanges } from "./text.js";
import { elementOf } from "./trees.js";

/** @import {Details} from "../shared/protocol.js" */

const MAX_LENGTH = 300;
const BEFORE = 3000;
const AFTER = 600;
// Enough text nodes for a page that wraps each word in one.
const MAX_NODES = 2000;
const FURNITURE = "nav, aside, footer, form, button, figure, [role=navigation], [role=complementary], script, style";

/**
 * @param {Range} [range] The selection, where it is in the page's own text.
 * @param {boolean} whole Whether it is all of the page, which has nothing around it.
 * @returns {Details}
 */
export function pageDetails(range, whole = false) {
  const start = range && elementOf(range.startContainer);
  const [turn, said] = (!whole && start && [...turnsOn(start.ownerDocument.body)].find(([each]) => each.contains(start))) || [];
  const article = turn ?? start?.closest(`${POSTS}, .comment, #comments`) ?? start?.closest("main, [role=main]") ?? start?.ownerDocument.body ?? document.body;
  const { date, author } = credits(article);
  const quote = start?.closest("blockquote, q");
  const part = whole ? undefined : range;
  const before = part ? beside(part, article, true).slice(-BEFORE) : "";
  const credit = quote?.querySelector("cite, footer") ?? quote?.closest("figure")?.querySelector("figcaption");
  return {
    title: document.title.slice(0, MAX_LENGTH),
    url: location.protocol === "data:" ? undefined : location.href.slice(0, 2000),
    date: asDay(date),
    prompt: said?.prompt,
    author,
    speaker: shown(credit)?.replace(/^[\s—–-]+|,.*/g, ""),
    caption: part && caption(part),
    // A quotation that only the layout sets off gets its opening mark, so that its "I" is not taken for the author.
    before: quote && !/[“"][^\n]*$/.test(before) ? `${before}“` : before,
    after: part && beside(part, article, false).slice(0, AFTER),
  };
}

/**
 * A comment, a frame, or one post of many has its own author and date, and not those of the page.
 *
 * @param {Element} article
 */
function credits(article) {
  if (article.id === "comments") return {};
  const date = (article.localName !== "body" && article.querySelector("time[datetime]")?.getAttribute("datetime")) || undefined;
  const author = shown(article.querySelector("[rel~=author], [itemprop=author], .byline"));
  if (isPost(article)) return creditsOf(article);
  if (article.ownerDocument !== document) return { date, author };
  const published = meta('[property="article:published_time"], [itemprop="datePublished"], [name="date"]');
  return { date: published ?? linked("datePublished") ?? date, author: meta('[name="author"]') ?? linked("author") ?? author };
}

/**
 * A feed wraps each of its posts in the same elements. A story with teasers beside it is not one of those.
 *
 * @param {Element} article
 */
function isPost(article) {
  if (article.matches("article article, .comment, #comments *, [role=feed] *")) return true;
  if (!article.matches(POSTS)) return false;
  /** @param {Element} element */
  const shape = (element) => [element.parentElement, element.parentElement?.parentElement].map((outer) => outer?.localName).join();
  const hasHeadline = article.querySelector("h1");
  const others = [...document.querySelectorAll(POSTS)].filter((other) => other !== article && !other.closest("aside"));
  return others.some((other) => other.parentElement === article.parentElement || (!hasHeadline && shape(other) === shape(article)));
}

/** @param {string} selector */
function meta(selector) {
  return document.querySelector(`meta:is(${selector})`)?.getAttribute("content")?.slice(0, MAX_LENGTH);
}

/**
 * A property of the article in the page's JSON-LD, or the name of the one person that it holds.
 *
 * @param {string} property
 * @returns {string | undefined}
 */
function linked(property) {
  for (const script of document.querySelectorAll('script[type="application/ld+json"]')) {
    try {
      const items = [JSON.parse(script.textContent ?? "")].flat().flatMap((item) => item["@graph"] ?? item);
      const values = [items.find((item) => item[property])?.[property]].flat();
      const value = values[0]?.name ?? values[0];
      if (values.length === 1 && typeof value === "string") return value.slice(0, MAX_LENGTH);
    } catch {
      // Broken JSON-LD is common, and the next script may be sound.
    }
  }
  return undefined;
}

/**
 * The caption of the one picture that holds the selection or stands next to its paragraph.
 *
 * @param {Range} range
 */
function caption(range) {
  const block = elementOf(range.startContainer)?.closest("p, li, figcaption");
  const near = [block?.previousElementSibling, block?.nextElementSibling].filter((next) => next?.matches("figure"));
  const figure = block?.closest("figure") ?? (near.length === 1 ? near[0] : null);
  const found = figure?.querySelector("img, video, picture") && figure.querySelector("figcaption");
  return found && !range.intersectsNode(found) ? shown(found) : undefined;
}

/**
 * The article's text on one side of the selection, without menus and sidebars. It is read outwards and only as far as
 * is needed, because a page can be very long.
 *
 * @param {Range} range
 * @param {Element} article
 * @param {boolean} earlier
 */
function beside(range, article, earlier) {
  const [container, offset] = earlier ? [range.startContainer, range.startOffset] : [range.endContainer, range.endOffset];
  const scope = article.contains(container) ? article : container.getRootNode();
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  walker.currentNode = container;
  let far = container;
  for (let left = earlier ? BEFORE : AFTER, nodes = 0; left > 0 && nodes < MAX_NODES; nodes++) {
    const next = earlier ? walker.previousNode() : walker.nextNode();
    if (!next) break;
    far = next;
    if (!range.intersectsNode(next) && !next.parentElement?.closest(FURNITURE)) left -= next.textContent?.trim().length ?? 0;
  }
  const side = rangeOver(far);
  if (earlier) side.setEnd(container, offset);
  else side.setStart(container, offset);
  const { text, edges } = readRanges([side], { skip: (element) => element.matches(FURNITURE) && !element.contains(container) });
  return earlier ? text + edges.last : edges.first + text;
}
