/** What the reader has highlighted, wherever it is: the page, a frame, a shadow root or a text field. */

import { readRanges } from "./text.js";
import { innerBody, isFrame } from "./trees.js";

/** @import {Read} from "./text.js" */
/** @typedef {{text: string, label: string, locate?: Read["locate"], range?: Range, walled?: boolean}} Selected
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
    const text = field.type === "password" ? "" : field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0);
    if (text || field.type === "password") return { text, label: "From a text field" };
  }
  const selection = page.getSelection();
  const ranges = selection?.rangeCount ? rangesOf(selection, page) : [];
  const read = ranges.length ? readRanges(ranges) : null;
  if (!read?.text.trim()) return { text: fallback || (active?.matches("input") ? "" : String(selection ?? "")), label: "Highlighted text" };
  // The selection's own colour would hide the marks. A writer keeps their place.
  if (/** @type {HTMLElement | null} */ (active)?.isContentEditable) selection?.collapseToEnd();
  else selection?.removeAllRanges();
  return { text: read.text, label: "Highlight", locate: read.locate, range: ranges[0] };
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
