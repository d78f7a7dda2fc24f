/** The turns of a chat and the posts of a feed, each with its own prompt, author and date. */

import { rangeOver, readRanges } from "./text.js";

/** @typedef {{author?: string, date?: string, prompt?: string, continues?: boolean}} About */

export const POSTS = "article, [role=article], [role=feed] > *";
const POSTER = "[rel~=author], [itemprop=author], .byline, [data-testid=User-Name], .display-name, [class*=author i], [class*=user-name i], [class*=username i]";
const MAX_LENGTH = 300;
const MAX_PROMPT = 2000;
// No standard marks who speaks, but chat apps name it in a tag, a class or a data attribute.
const TURN = "(?:[-_](?:message|msg|response|query|turn|answer|reply|bubble))?$";
const ASKS = new RegExp(`(?:^|[-_])(?:user|human)${TURN}`, "i");
const ANSWERS = new RegExp(`(?:^|[-_])(?:assistant|bot|chatbot|ai|model|claude)${TURN}`, "i");

/**
 * @param {Element} holder
 * @returns {Map<Element, About>} Empty for a page that is one text.
 */
export function segmentsOn(holder) {
  const turns = turnsOn(holder);
  if (turns.size || storyOf(holder)) return turns;
  const posts = outermost(shownIn(holder, POSTS).filter((post) => !post.closest("aside, nav")));
  return new Map(posts.length > 1 ? posts.map((post) => [post, creditsOf(post)]) : []);
}

/**
 * The one article with the page's headline. A feed has none.
 *
 * @param {Element} holder
 */
export function storyOf(holder) {
  const headed = outermost(shownIn(holder, "article:has(h1), [role=article]:has(h1)"));
  return headed.length === 1 && !turnsOn(holder).size ? headed[0] : undefined;
}

/**
 * @param {Element} holder
 * @returns {Map<Element, About>}
 */
export function turnsOn(holder) {
  const named = shownIn(holder, "*").filter((element) => speaks(element, ASKS) !== speaks(element, ANSWERS) && element.textContent?.trim());
  /** @param {Element} element A wrapper can be named after the app, and holds both sides. */
  const isTurn = (element) => !named.some((inner) => element.contains(inner) && speaks(inner, ASKS) !== speaks(element, ASKS));
  const labelled = outermost(named.filter(isTurn));
  const isChat = labelled.some((turn, at) => at > 0 && speaks(turn, ANSWERS) && speaks(labelled[at - 1], ASKS));
  const turns = isChat ? labelled : shownIn(holder, "[role=log] > *");
  let prompt = "";
  return new Map(
    turns.map(/** @returns {[Element, About]} */ (turn) => {
      if (isChat ? speaks(turn, ANSWERS) : prompt.endsWith("?")) {
        const answer = { prompt: prompt || undefined, continues: true };
        prompt = isChat ? prompt : "";
        return [turn, answer];
      }
      prompt = readRanges([rangeOver(turn)], { skip: (element) => element.matches("button, h1, h2, h3, h4, h5, h6, header") }).text.trim().slice(-MAX_PROMPT);
      return [turn, { continues: true }];
    }),
  );
}

/**
 * @param {Element} post
 * @returns {About}
 */
export function creditsOf(post) {
  const date = post.querySelector("time[datetime]")?.getAttribute("datetime");
  return { date: asDay(date), author: shown(post.querySelector(POSTER)) ?? shown(post.querySelector("header a, header strong, header b")) };
}

/** @param {string | null | undefined} moment */
export function asDay(moment) {
  return moment?.replace(/^(\d{4}-\d\d-\d\d)T.*/, "$1").slice(0, MAX_LENGTH) || undefined;
}

/** @param {Element | null | undefined} element */
export function shown(element) {
  return /** @type {HTMLElement | undefined} */ (element)?.innerText?.trim().split("\n")[0].slice(0, MAX_LENGTH) || undefined;
}

/**
 * @param {Element} element
 * @param {RegExp} side
 */
function speaks(element, side) {
  const data = [...element.attributes].filter(({ name }) => name.startsWith("data-")).map(({ value }) => value);
  return [element.localName, ...element.classList, ...data].some((name) => name.length < MAX_LENGTH && side.test(name));
}

/**
 * @param {Element} holder
 * @param {string} selector
 */
function shownIn(holder, selector) {
  return [...holder.querySelectorAll(selector)].filter((element) => element.checkVisibility());
}

/** @param {Element[]} elements In the page's order. */
function outermost(elements) {
  /** @type {Element[]} */
  const kept = [];
  for (const element of elements) if (!kept.at(-1)?.contains(element)) kept.push(element);
  return kept;
}
