/** A page's text as a reader sees it, with the way back from its offsets to the page's nodes. */

import { innerBody, isElement } from "./trees.js";

/** @typedef {{node: Text, from: number, at: number, data: string}} Piece `data` starts at `from` in the node. */
/**
 * @typedef {object} Read
 * @property {string} text
 * @property {{first: string, last: string}} edges The white space left off either end.
 * @property {(start: number, end: number) => Range[]} locate Nothing if the page has changed those words since.
 * @property {Map<Element, {after: number, start: number, end: number}>} spans Of the tracked elements. The text before one ends at `after`.
 * @property {(node: Node, offset: number) => number} offsetOf
 * @property {() => number} onScreen Where the text that has scrolled out at the top ends.
 */

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const [SAMPLED_CELLS, LONG_CELL, MAX_CHIP] = [20, 300, 60];
// From the narrowest to the widest.
const EDGES = [" ", "\t", "\n", "\n\n"];
const UNREAD = "script, style, noscript, template, textarea, select, rt, iframe, video, audio, canvas";

/**
 * @param {Range[]} ranges The outermost first, then one for each shadow root that is only partly to be read.
 * @param {{skip?: (element: Element) => boolean, frames?: boolean, track?: (element: Element) => boolean}} options
 * @returns {Read}
 */
export function readRanges(ranges, { skip, frames, track } = {}) {
  const byRoot = new Map(ranges.map((range) => [range.commonAncestorContainer.getRootNode(), range]));
  /** @type {Piece[]} */
  const pieces = [];
  /** @type {Read["spans"]} */
  const spans = new Map();
  let [text, gap, first, marker] = ["", "", "", ""];

  /** @param {string} edge */
  function widen(edge) {
    if (edge && EDGES.indexOf(edge) >= EDGES.indexOf(gap) && edge.length >= gap.length) gap = edge;
  }

  /**
   * @param {Text} node
   * @param {Range | undefined} range
   */
  function take(node, range) {
    const from = node === range?.startContainer ? range.startOffset : 0;
    const data = node.data.slice(from, node === range?.endContainer ? range.endOffset : undefined);
    const seen = asSeen(data, node.parentElement ?? /** @type {ShadowRoot} */ (node.parentNode).host);
    if (!seen.trim()) {
      gap ||= seen.includes("\n") ? seen : seen.slice(0, 1);
      return;
    }
    if (text) text += gap + marker;
    else first = gap + marker;
    [gap, marker] = ["", ""];
    pieces.push({ node, from, at: text.length, data });
    text += seen;
  }

  /** @param {Node} node */
  function visit(node) {
    const range = byRoot.get(node.getRootNode());
    if (range && !range.intersectsNode(node)) return;
    if (node.nodeType === Node.TEXT_NODE) return take(/** @type {Text} */ (node), range);
    if (!isElement(node)) return node.childNodes.forEach(visit);
    const framed = frames && innerBody(node);
    if ((node.matches(UNREAD) && !framed) || isHidden(node) || skip?.(node) || isStruck(node)) return;
    const [after, count] = [text.length, pieces.length];
    if (isChip(node)) return void (track?.(node) && spans.set(node, { after, start: after, end: after }));
    const edge = framed ? "\n\n" : node.localName === "br" ? (gap.includes("\n") ? "\n\n" : "\n") : separator(node);
    // An element that the range starts or ends in has no edge there.
    const [starts, ends] = [range?.startContainer, range?.endContainer].map((point) => point !== undefined && node.contains(point));
    if (!starts) widen(edge);
    if (!starts && node.localName === "li" && edge) marker = bullet(node);
    // An empty cell keeps its column.
    if (!starts && edge === "\t" && !node.textContent?.trim()) marker += "\t";
    for (const child of framed ? [framed] : shownChildren(node, starts || ends)) visit(child);
    if (!ends) widen(edge);
    if (!ends && edge !== "\t" && node.matches("li, tr")) marker = "";
    if (track?.(node)) spans.set(node, { after, start: pieces[count]?.at ?? after, end: text.length });
  }

  visit(ranges[0].commonAncestorContainer);
  return {
    text,
    edges: { first, last: gap },
    spans,
    locate: (start, end) => locate(pieces, start, end),
    offsetOf: (node, offset) => offsetOf(pieces, node, offset) ?? text.length,
    onScreen() {
      const above = pieces.findLast(({ node }) => node.ownerDocument === document && rangeOver(node).getBoundingClientRect().bottom < 0);
      return above ? above.at + above.data.length : 0;
    },
  };
}

/**
 * A chatbot's citation: a small box in the line with a number or a site's name, or a raised number that links. Its words are no part of the sentence.
 *
 * @param {Element} element
 */
export function isChip(element) {
  if (element.localName !== "a" || (element.textContent?.length ?? 0) > MAX_CHIP || !element.parentElement || !element.closest("p, li, td")) return false;
  if (/^\s*\d{1,3}\s*$/.test(element.textContent ?? "") && (element.closest("sup") ?? element.querySelector("sup"))) return true;
  const boxed = [element, element.firstElementChild].some((each) => {
    const style = each && getComputedStyle(each);
    return style && /^(inline-|flex)/.test(style.display) && parseFloat(style.borderRadius) > 0 && style.backgroundColor !== "rgba(0, 0, 0, 0)";
  });
  const block = /** @type {Element} */ (element.closest("p, li, td"));
  return boxed && parseFloat(getComputedStyle(element.firstElementChild ?? element).fontSize) < parseFloat(getComputedStyle(block).fontSize);
}

/**
 * @param {Piece[]} pieces
 * @param {Node} node
 * @param {number} offset
 */
function offsetOf(pieces, node, offset) {
  const point = rangeOver(node);
  point.setStart(node, offset);
  const piece = pieces.find((each) => each.node === node || (each.node.getRootNode() === node.getRootNode() && point.comparePoint(each.node, 0) >= 0));
  return piece && piece.at + (piece.node === node ? Math.min(Math.max(offset - piece.from, 0), piece.data.length) : 0);
}

/** @param {Node} node */
export function rangeOver(node) {
  const range = (node.ownerDocument ?? document).createRange();
  range.selectNodeContents(node);
  return range;
}

/**
 * @param {Element} element
 * @param {boolean} partly Whether the range ends among its own children, and so takes in none of its shadow's text.
 * @returns {Iterable<Node>}
 */
function shownChildren(element, partly) {
  if (element.localName === "details" && !element.hasAttribute("open")) return element.querySelectorAll(":scope > summary");
  const slotted = element.localName === "slot" ? /** @type {HTMLSlotElement} */ (element).assignedNodes() : [];
  return slotted.length ? slotted : ((!partly && element.shadowRoot) || element).childNodes;
}

/**
 * Each character keeps its offset: a line break in the source is a space, and a raised digit stays raised.
 *
 * @param {string} data
 * @param {Element} parent
 */
function asSeen(data, parent) {
  const style = getComputedStyle(parent);
  if (style.visibility !== "visible" || style.fontSize === "0px") return "";
  const flowed = /^(pre|break-spaces)/.test(style.whiteSpace) ? data : data.replace(/[\n\r\t]/g, " ");
  const raised = /\d/.test(data) && parent.closest("sup");
  return raised && !raised.textContent?.includes("[") ? flowed.replace(/\d/g, (digit) => RAISED[Number(digit)]) : flowed;
}

/** @param {Element} element */
function isHidden(element) {
  const style = getComputedStyle(element);
  // A box of one pixel, or one far off the page, holds text meant for screen readers.
  const placed = style.position === "absolute";
  const clipped = placed && ((style.overflow !== "visible" && element.clientWidth <= 1) || parseFloat(style.left) < -2000);
  return style.display === "none" || clipped || (style.opacity === "0" && style.display === "inline");
}

/** @param {Element} element Words that are struck out have been taken back. */
export function isStruck(element) {
  return getComputedStyle(element).textDecorationLine.includes("line-through");
}

/** @param {Element} element */
function separator(element) {
  const { display } = getComputedStyle(element);
  if (/^(inline|contents|ruby|math)/.test(display)) return "";
  const row = element.closest("tr, thead, tbody, tfoot");
  // A table of data is written as its rows, with tabs between the cells. Any other only lays the page out.
  const isData = row && [...row.querySelectorAll("td, th")].slice(0, SAMPLED_CELLS).every((cell) => (cell.textContent?.length ?? 0) < LONG_CELL);
  if (isData) return display === "table-cell" ? "\t" : display.startsWith("table-") ? "\n" : " ";
  return display === "table-cell" ? " " : "\n\n";
}

/**
 * The mark that opens an item in plain text, indented by its depth. An item that the page shows without one is a post
 * or a card, and gets none.
 *
 * @param {Element} item
 */
function bullet(item) {
  if (getComputedStyle(item).listStyleType === "none") return "";
  let indent = "";
  for (let outer = item.parentElement?.closest("li"); outer; outer = outer.parentElement?.closest("li")) indent += "  ";
  return `${indent}• `;
}

/**
 * All of the span or none of it, so that a mark never lands on other words.
 *
 * @param {Piece[]} pieces
 * @param {number} start
 * @param {number} end
 */
function locate(pieces, start, end) {
  const touched = pieces.filter(({ at, data }) => start < at + data.length && at < end);
  if (!touched.every(({ node, from, data }) => node.isConnected && node.ownerDocument.defaultView && node.data.startsWith(data, from))) return [];
  return touched.map(({ node, from, at, data }) => {
    const range = node.ownerDocument.createRange();
    range.setStart(node, from + Math.max(start - at, 0));
    range.setEnd(node, from + Math.min(end - at, data.length));
    return range;
  });
}
