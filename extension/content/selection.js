/** The highlighted text as a reader sees it, with the way back from its offsets to the page. */

/** @typedef {{text: string, locate: (start: number, end: number) => Range[], range?: Range}} Selected */
/** @typedef {{node: Text, from: number, at: number, data: string}} Piece `data` starts at `from` in the node. */

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const UNREAD = "script, style, noscript, template, textarea, select, rt";

/**
 * @param {string} fallback What the browser says is selected, for text that has no nodes in this frame.
 * @returns {Selected}
 */
export function readSelection(fallback) {
  const selection = getSelection();
  const field = document.activeElement;
  if (field instanceof HTMLTextAreaElement || (field instanceof HTMLInputElement && field.type !== "password")) {
    const text = field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0);
    if (text) return { text, locate: () => [] };
  }
  const selected = selection?.rangeCount && !selection.isCollapsed ? readRange(selection.getRangeAt(0)) : null;
  if (selected?.text.trim()) {
    // The selection's own colour would hide the marks.
    selection?.removeAllRanges();
    return selected;
  }
  return { text: fallback || (field instanceof HTMLInputElement ? "" : String(selection ?? "")), locate: () => [] };
}

/**
 * @param {Range} range
 * @param {(element: Element) => boolean} [skip]
 * @returns {Selected & {edges: {first: string, last: string}}} The edges are the white space left off either end.
 */
export function readRange(range, skip) {
  /** @type {Piece[]} */
  const pieces = [];
  let text = "";
  let gap = "";
  let first = "";

  /** @param {Node} node */
  function visit(node) {
    if (!range.intersectsNode(node)) return;
    if (node instanceof Text) {
      const from = node === range.startContainer ? range.startOffset : 0;
      const data = node.data.slice(from, node === range.endContainer ? range.endOffset : undefined);
      const seen = asSeen(data, node.parentElement);
      if (!seen.trim()) {
        gap ||= seen.includes("\n") ? seen : seen.slice(0, 1);
        return;
      }
      if (text) text += gap;
      else first = gap;
      gap = "";
      pieces.push({ node, from, at: text.length, data });
      text += seen;
    } else if (node instanceof Element && !isHidden(node) && !skip?.(node)) {
      const edge = node.localName === "br" ? (gap.includes("\n") ? "\n\n" : "\n") : separator(node);
      const widen = () => (gap = edge.length >= gap.length && edge ? edge : gap);
      // An element that the range starts or ends in has no edge there.
      if (!node.contains(range.startContainer)) widen();
      node.childNodes.forEach(visit);
      if (!node.contains(range.endContainer)) widen();
    }
  }

  visit(range.commonAncestorContainer);
  return {
    text,
    edges: { first, last: gap },
    range: range.cloneRange(),
    locate: (start, end) => pieces.flatMap((piece) => within(piece, start, end)),
  };
}

/**
 * Each character keeps its offset: a line break in the source is a space, and a raised digit stays raised.
 *
 * @param {string} data
 * @param {Element | null} parent
 */
function asSeen(data, parent) {
  if (!parent) return data;
  const style = getComputedStyle(parent);
  if (style.visibility !== "visible") return "";
  const flowed = /^(pre|break-spaces)/.test(style.whiteSpace) ? data : data.replace(/[\n\r\t]/g, " ");
  const raised = parent.closest("sup");
  return raised && !raised.textContent?.includes("[") ? flowed.replace(/\d/g, (digit) => RAISED[Number(digit)]) : flowed;
}

/** @param {Element} element */
function isHidden(element) {
  const style = getComputedStyle(element);
  // A box of one pixel holds text meant for screen readers.
  const clipped = style.position === "absolute" && style.overflow !== "visible" && element.clientWidth <= 1;
  return element.matches(UNREAD) || style.display === "none" || clipped;
}

/** @param {Element} element */
function separator(element) {
  const { display } = getComputedStyle(element);
  if (display === "table-cell") return " ";
  return /^(inline|contents|ruby|math)/.test(display) ? "" : "\n\n";
}

/**
 * Nothing if the page has changed the node since, so that a mark never lands on other words.
 *
 * @param {Piece} piece
 * @param {number} start
 * @param {number} end
 * @returns {Range[]}
 */
function within({ node, from, at, data }, start, end) {
  if (end <= at || start >= at + data.length || !node.isConnected || !node.data.startsWith(data, from)) return [];
  const range = new Range();
  range.setStart(node, from + Math.max(start - at, 0));
  range.setEnd(node, from + Math.min(end - at, data.length));
  return [range];
}
