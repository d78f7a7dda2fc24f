/** What the reader has highlighted, wherever it is: the page, a frame, a shadow root or a text field. */

import { wholeSentences } from "../shared/sentences.js";
import { links } from "./links.js";
import { rangeOver, readRanges } from "./text.js";
import { blockOf, elementOf, innerBody, isFrame } from "./trees.js";

/** @import {Link} from "../shared/protocol.js" */
/** @import {Read} from "./text.js" */
/** @typedef {{text: string, label: string, locate?: Read["locate"], range?: Range, links?: Link[], walled?: boolean}} Selected
 *   Without `locate` it cannot be marked. `walled` says that the focus is in a frame that cannot be read. */

/**
 * @param {string} fallback What the browser says is selected, for text that has no nodes within reach.
 * @returns {Selected}
 */
export function readSelection(fallback) {
  const { page, active } = focus();
  if (isFrame(active)) return { text: fallback, label: "From another site’s frame", walled: true };
  const field = /** @type {HTMLInputElement} */ (active);
  if (active?.matches("textarea, input")) {
    const text = field.type === "password" ? "" : field.value.slice(...wholeSentences(field.value, field.selectionStart ?? 0, field.selectionEnd ?? 0));
    if (text || field.type === "password") return { text, label: "From a text field" };
  }
  const selection = page.getSelection();
  const chosen = selection?.rangeCount ? rangesOf(selection, page) : [];
  const ranges = chosen.length === 1 ? [grown(chosen[0])] : chosen;
  const read = ranges.length ? readRanges(ranges, { track: (element) => element.localName === "a" }) : null;
  if (!read?.text.trim()) return { text: fallback || (active?.matches("input") ? "" : String(selection ?? "")), label: "Highlighted text" };
  // The selection's own colour would hide the marks. A writer keeps their place.
  if (/** @type {HTMLElement | null} */ (active)?.isContentEditable) selection?.collapseToEnd();
  else selection?.removeAllRanges();
  const around = elementOf(ranges[0].commonAncestorContainer)?.closest("a");
  if (around) read.spans.set(around, { after: 0, start: 0, end: read.text.length });
  return { text: read.text, label: "Highlight", locate: read.locate, range: ranges[0], links: links(read) };
}

/**
 * Half a sentence can be true where the whole is not.
 *
 * @param {Range} range
 */
function grown(range) {
  if (range.collapsed) return range;
  const [around, last] = [rangeOver(blockOf(range.startContainer)), blockOf(range.endContainer)];
  if (![around.startContainer, last].every((block) => block.getRootNode() === range.startContainer.getRootNode())) return range;
  around.setEnd(last, last.childNodes.length);
  const { text, locate, offsetOf } = readRanges([around]);
  const [start, end] = [offsetOf(range.startContainer, range.startOffset), offsetOf(range.endContainer, range.endOffset)];
  const [opens, closes] = wholeSentences(text, start, end);
  const parts = locate(opens, closes);
  const [first, final, whole] = [parts[0], parts.at(-1), range.cloneRange()];
  if (!final || parts.some((part) => part.startContainer.getRootNode() !== range.startContainer.getRootNode())) return range;
  // An end that is right already stays where it is, since it may hold a list's bullet or a citation's chip.
  if (text.slice(Math.min(opens, start), Math.max(opens, start)).trim()) whole.setStart(first.startContainer, first.startOffset);
  if (text.slice(Math.min(closes, end), Math.max(closes, end)).trim()) whole.setEnd(final.endContainer, final.endOffset);
  return whole;
}

/** The innermost focused element, and its document. A frame keeps its old selection when the focus leaves it. */
function focus() {
  let [page, active] = [document, document.activeElement];
  for (;;) {
    const body = innerBody(active);
    const inner = body ? (body.ownerDocument.activeElement ?? body) : active?.shadowRoot?.activeElement;
    if (!inner) return { page, active };
    [page, active] = [inner.ownerDocument, inner];
  }
}

/**
 * A range cannot cross into a shadow root, so each root that the selection ends in gets one of its own.
 *
 * @param {Selection} selection
 * @param {Document} page
 * @returns {Range[]}
 */
function rangesOf(selection, page) {
  const shadowRoots = openRoots(page);
  const composed = shadowRoots.length && selection.getComposedRanges?.({ shadowRoots })[0];
  if (!composed) return [selection.getRangeAt(0).cloneRange()];
  const [starts, ends] = [outwards(composed.startContainer, composed.startOffset, 0), outwards(composed.endContainer, composed.endOffset, 1)];
  const shared = [...starts.keys()].find((root) => ends.has(root));
  const inner = [starts, ends].flatMap((points) => [...points.keys()].slice(0, [...points.keys()].indexOf(shared ?? page)));
  return [shared ?? page, ...inner].map((root) => {
    const range = page.createRange();
    range.setStart(...(starts.get(root) ?? [root, 0]));
    range.setEnd(...(ends.get(root) ?? [root, root.childNodes.length]));
    return range;
  });
}

/**
 * A point in its own tree, and in each tree further out the point beside the host that holds it.
 *
 * @param {Node} node
 * @param {number} offset
 * @param {0 | 1} side Before the host, or after it.
 * @returns {Map<Node, [Node, number]>}
 */
function outwards(node, offset, side) {
  const root = node.getRootNode();
  const { host } = /** @type {Partial<ShadowRoot>} */ (root);
  const outer = host?.parentNode ? outwards(host.parentNode, [...host.parentNode.childNodes].indexOf(host) + side, side) : [];
  return new Map([[root, [node, offset]], ...outer]);
}

/**
 * @param {Document | ShadowRoot} root
 * @returns {ShadowRoot[]}
 */
function openRoots(root) {
  return [...root.querySelectorAll("*")].flatMap((node) => (node.shadowRoot ? [node.shadowRoot, ...openRoots(node.shadowRoot)] : []));
}
