/** The article on a page, without its menus, teasers, captions and comments. */

import { MAX_TEXT } from "../shared/protocol.js";
import { rangeOver, readRanges } from "./text.js";

/** @import {Selected} from "./selection.js" */

const FURNITURE = `nav, aside, footer, button, figure, dialog, table.infobox, pre code, .mw-editsection, #comments, .comments,
  .references, [role=navigation], [role=complementary], [role=contentinfo], [role=banner], [role=dialog], [role=note],
  [role=doc-endnotes], [aria-hidden=true]`;
const MIN_PARAGRAPH = 60;
// The article is the smallest element with this share of the page's running text.
const MOST = 0.8;
const MOSTLY_LINKS = 0.6;

/** @returns {Selected & {cut: boolean}} */
export function readArticle() {
  const holder = articleElement();
  const range = rangeOver(holder);
  /** @param {Element} element */
  const skip = (element) => element !== holder && (element.matches(FURNITURE) || isMenu(element));
  const { text, locate } = readRanges([range], { skip });
  const end = text.length > MAX_TEXT ? Math.max(text.lastIndexOf("\n", MAX_TEXT), text.lastIndexOf(". ", MAX_TEXT - 1) + 1) : text.length;
  return { text: text.slice(0, end), label: "This page", locate, range, cut: end < text.length };
}

function articleElement() {
  /** @type {Map<Element, number>} */
  const amounts = new Map();
  for (const paragraph of document.body.querySelectorAll("p")) {
    const length = paragraph.textContent?.trim().length ?? 0;
    if (length < MIN_PARAGRAPH || paragraph.closest(FURNITURE) || isMenu(paragraph) || !paragraph.checkVisibility()) continue;
    for (let holder = paragraph.parentElement; holder; holder = holder.parentElement) amounts.set(holder, (amounts.get(holder) ?? 0) + length);
  }
  const enough = [...amounts].filter(([, amount]) => amount >= MOST * (amounts.get(document.body) ?? 0)).map(([holder]) => holder);
  const smallest = enough.find((holder) => enough.every((other) => other.contains(holder)));
  return smallest?.closest("article, [role=article]") ?? smallest ?? document.querySelector("main, [role=main], article") ?? document.body;
}

/**
 * A block whose words are mostly links: a teaser, a list of tags, a row of sharing buttons.
 *
 * @param {Element} element
 */
function isMenu(element) {
  if (!element.matches("p, ul, ol, li, header, table, section")) return element.matches("form") && !element.querySelector("p + p");
  /** @param {Element} node */
  const size = (node) => node.textContent?.replace(/\s+/g, "").length ?? 0;
  return [...element.querySelectorAll("a[href]")].reduce((sum, link) => sum + size(link), 0) > MOSTLY_LINKS * size(element);
}
