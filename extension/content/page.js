/** All of a page's own text, without its menus and the like, and a list of what was left out. */

import { pageDetails } from "./details.js";
import { links } from "./links.js";
import { segmentsOn, storyOf } from "./segments.js";
import { isStruck, rangeOver, readRanges } from "./text.js";
import { openModal } from "./trees.js";

/** @import {Details} from "../shared/protocol.js" */
/** @import {Selected} from "./selection.js" */

const FURNITURE = {
  "menus": "nav, footer:not(article *, blockquote *), [role=navigation], [role=contentinfo], [role=banner], [role=search], [role=toolbar], header:not(:is(main, article, section) *), .navbox",
  "sidebars": "aside, [role=complementary], [role=note], [class~=sidebar], [class^=sidebar i], [id^=sidebar i]",
  "footnotes": ".references, .reflist, .footnotes, [role=doc-endnotes], [role=doc-bibliography], [role=doc-footnote]",
  "code": "pre:has(code)",
  "dialogs": "dialog, [role=dialog], [role=alertdialog]",
  "what you have typed": "[contenteditable=true], [contenteditable=plaintext-only]",
};
const CONTROLS = "button, [role=button], .mw-editsection";
const COMMENTS = "#comments, .comments, [class*=comment-list i], [class*=comments-area i]";
const PULL_QUOTE = "[class*=pull i], [class*=quote i], :has(> blockquote, > q)";
const MOSTLY_LINKS = 0.6;
// What holds more than this of the page's text is the page, whatever it is called.
const MOST = 0.7;

/**
 * @param {number} limit Of a longer page, the stretch that starts nearest the top and reaches the screen is taken.
 * @returns {Selected & {details: Details}}
 */
export function readPage(limit) {
  const modal = openModal();
  const main = [...document.querySelectorAll("main, [role=main]")].filter((each) => each.checkVisibility() && size(each));
  const holder = modal && size(modal) ? modal : main.length === 1 ? main[0] : document.body;
  const [found, story, leftOut] = [segmentsOn(holder), storyOf(holder), new Set()];
  const [whole, wrappers] = [size(holder), ancestors(found.keys())];
  const isChat = [...found.values()].some(({ prompt }) => prompt) && [...found.keys()].reduce((sum, turn) => sum + size(turn), 0) > whole / 2;

  /** @param {Element} element */
  function skip(element) {
    if (element === holder || element === story || found.has(element)) return false;
    if (element.matches(CONTROLS) && !wrappers.has(element)) return true;
    if (isStruck(element)) return Boolean(size(element) && leftOut.add("struck-out text"));
    if (isChat && !wrappers.has(element) && wrappers.has(element.parentElement)) return Boolean(size(element) && leftOut.add("all but the conversation"));
    const kind = story && element.contains(story) ? undefined : furniture(element, story, wrappers.has(element));
    if (!kind || (size(element) > MOST * whole && !(story && kind === "comments"))) return false;
    if (size(element)) leftOut.add(kind);
    return true;
  }

  const range = rangeOver(holder);
  const read = readRanges([range], { skip, frames: true, track: (element) => found.has(element) || element.localName === "a" });
  const screen = read.onScreen();
  const [start, end] = stretch(read.text, screen, limit);
  if (size(document.body) > whole) leftOut.add(holder === modal ? "the page behind the dialog" : "all outside its main part");
  if ([...holder.querySelectorAll("iframe")].some((frame) => !frame.contentDocument && frame.checkVisibility())) leftOut.add("frames from other sites");
  if (holder.querySelector("details:not([open])")) leftOut.add("folded sections");
  if (end - start < read.text.length) leftOut.add(`${(read.text.length - end + start).toLocaleString("en")} characters past the limit of ${limit.toLocaleString("en")}`);
  /** @param {number} at */
  const inside = (at) => Math.min(Math.max(at, start), end) - start;
  const segments = [...found].flatMap(([element, about]) => {
    const span = read.spans.get(element);
    return span && inside(span.after) < inside(span.end) ? [{ ...about, start: inside(span.after), end: inside(span.end) }] : [];
  });
  const cited = links(read, [...found.keys()]).flatMap((link) => (start <= link.at && link.at < end ? [{ ...link, at: link.at - start }] : []));
  const about = segments.length ? pageDetails(undefined, true) : pageDetails(rangeOver(story ?? holder), true);
  return {
    text: read.text.slice(start, end),
    label: "This page",
    locate: (from, to) => read.locate(start + from, start + to),
    range,
    details: { ...about, whole_page: true, segments: segments.sort((one, other) => one.start - other.start), links: cited, on_screen: inside(screen), left_out: [...leftOut] },
  };
}

/**
 * @param {Element} element
 * @param {Element | undefined} story
 * @param {boolean} wraps Whether there are posts or turns in it.
 */
function furniture(element, story, wraps) {
  if (element.matches(COMMENTS)) return "comments";
  if (story && element.matches("article, [role=article]")) return story.contains(element) ? "comments" : "other stories";
  const named = Object.entries(FURNITURE).find(([, selector]) => element.matches(selector))?.[0];
  if (named === "sidebars" && element.matches(PULL_QUOTE)) return undefined;
  if (named === "menus" && element.querySelector("h1")) return undefined;
  return named ?? (!wraps && isMenu(element) ? "lists of links" : undefined);
}

/**
 * A block whose words are mostly links: a teaser, a list of tags, a row of sharing buttons.
 *
 * @param {Element} element
 */
function isMenu(element) {
  if (!element.matches("p, ul, ol, header, section, div")) return element.matches("form") && !element.querySelector("p + p");
  // A sentence can be linked from end to end.
  if (element.closest("table") || (element.matches("p, div:has(> p:only-child)") && /[.!?]\W*$/.test(element.textContent ?? ""))) return false;
  return [...element.querySelectorAll("a[href]")].reduce((sum, link) => sum + size(link), 0) > MOSTLY_LINKS * size(element);
}

/** @param {Element} element */
function size(element) {
  return /** @type {HTMLElement} */ (element).innerText?.replace(/\s+/g, "").length ?? 0;
}

/** @param {Iterable<Element>} elements */
function ancestors(elements) {
  const found = new Set();
  for (const element of elements) for (let outer = element.parentElement; outer && !found.has(outer); outer = outer.parentElement) found.add(outer);
  return found;
}

/**
 * @param {string} text
 * @param {number} screen
 * @param {number} limit
 */
function stretch(text, screen, limit) {
  if (text.length <= limit) return [0, text.length];
  /** @param {number} at */
  const breakBefore = (at) => Math.max(text.lastIndexOf("\n", at), text.lastIndexOf(". ", at - 1) + 1);
  const start = screen > limit / 2 ? breakBefore(screen - limit / 2) : 0;
  const end = start + limit < text.length ? breakBefore(start + limit) : text.length;
  return [start, end > start ? end : start + limit];
}
