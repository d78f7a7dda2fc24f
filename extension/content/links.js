/** The pages that a selection cites. They go to the reader's own Askance, which opens them only if it was allowed to. */

import { rangeOver } from "./text.js";
import { elementOf } from "./trees.js";

/** @import {Link} from "../shared/protocol.js" */

const MAX_LINKS = 50;
const MAX_ADDRESS = 2000;
const MAX_WORDS = 200;

/**
 * @param {Range} range
 * @returns {Link[]}
 */
export function links(range) {
  const holder = elementOf(range.commonAncestorContainer);
  const anchors = [holder?.closest("a"), ...(holder?.querySelectorAll("a") ?? [])];
  return anchors
    .flatMap((anchor) => {
      if (typeof anchor?.href !== "string" || !range.intersectsNode(anchor)) return [];
      const [url, text] = [cited(anchor), selectedIn(anchor, range)];
      return url && text && url.length <= MAX_ADDRESS ? [{ url, text }] : [];
    })
    .slice(0, MAX_LINKS);
}

/**
 * A footnote's mark stands for the first outside link in the note.
 *
 * @param {HTMLAnchorElement} anchor
 */
function cited(anchor) {
  if (leaves(anchor)) return anchor.href;
  const note = anchor.hash && anchor.ownerDocument.getElementById(anchor.hash.slice(1));
  const inner = note && note.matches("li, p, aside, [role=doc-footnote]") ? [...note.querySelectorAll("a")].filter(leaves) : [];
  return (inner.find((link) => link.host !== location.host) ?? inner[0])?.href;
}

/** @param {HTMLAnchorElement} anchor */
function leaves(anchor) {
  return /^https?:$/.test(anchor.protocol) && anchor.href.split("#")[0] !== anchor.ownerDocument.URL.split("#")[0];
}

/**
 * @param {HTMLAnchorElement} anchor
 * @param {Range} range
 */
function selectedIn(anchor, range) {
  const part = rangeOver(anchor);
  if (anchor.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
  if (anchor.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
  return String(part).trim().slice(0, MAX_WORDS);
}
