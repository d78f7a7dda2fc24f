/** The pages that a text cites. They go to the reader's own Askance, which opens them only if it was allowed to. */

import { isChip } from "./text.js";

/** @import {Link} from "../shared/protocol.js" */
/** @import {Read} from "./text.js" */

const MAX_LINKS = 5000;
const MAX_ADDRESS = 2000;
const MAX_WORDS = 300;
const NOTES = "li, p, aside, cite, dd, [role=doc-footnote], [role=doc-endnote], [class*=footnote i]";
const MARK = /^[[(]?\s*(?:\w{1,3}|(?:note|nb|n) ?\d{1,3}|[*†‡]+)\s*[\])]?$/;

/**
 * @param {Read} read With its anchors and its turns tracked.
 * @param {Element[]} turns
 * @returns {Link[]}
 */
export function links(read, turns = []) {
  const anchors = [...read.spans].flatMap(([element, { after, start, end }]) => {
    const anchor = /** @type {HTMLAnchorElement} */ (element);
    if (anchor.localName !== "a" || typeof anchor.href !== "string" || (start === end && !isChip(anchor))) return [];
    const text = read.text.slice(start, end).trim().slice(0, MAX_WORDS);
    const source = noteOf(anchor);
    const isMark = isChip(anchor) || Boolean(anchor.closest("sup") ?? anchor.querySelector("sup")) || (MARK.test(text) && /^[[(]|^\d/.test(text));
    if (source && isMark) return [{ url: sourceIn(source), text, at: before(read.text, after), note: wordsOf(source) }];
    if (!leaves(anchor)) return [];
    return [isMark ? { url: anchor.href, text, at: before(read.text, after), note: wordsOf(anchor) } : { url: anchor.href, text, at: start }];
  });
  const found = [...anchors, ...turns.flatMap((turn) => typed(read, turn, anchors))];
  // Where a page has footnotes, its links to its own site only explain a word.
  const hasNotes = found.some((link) => "note" in link);
  return found.filter((link) => link.url.length <= MAX_ADDRESS && ("note" in link || !hasNotes || new URL(link.url).host !== location.host)).slice(0, MAX_LINKS);
}

/**
 * A chatbot may type its marks, as "[2]", and list the sources under its answer.
 *
 * @param {Read} read
 * @param {Element} turn
 * @param {Link[]} linked
 */
function typed(read, turn, linked) {
  const { start = 0, end = 0 } = read.spans.get(turn) ?? {};
  const items = [...([...turn.querySelectorAll("ol, ul")].findLast((list) => sourceIn(list))?.children ?? [])];
  return [...read.text.slice(start, end).matchAll(/(?<=\S ?)\[(\d{1,3})\]/g)].flatMap(({ 0: text, 1: number, index }) => {
    const at = before(read.text, start + index);
    const item = items.find((each) => wordsOf(each).startsWith(text)) ?? items[Number(number) - 1];
    return item && !linked.some((link) => link.at === at) ? [{ url: sourceIn(item), text, at, note: wordsOf(item) }] : [];
  });
}

/**
 * What a link within the page leads to, if that is a note.
 *
 * @param {HTMLAnchorElement} anchor
 */
function noteOf(anchor) {
  if (leaves(anchor) || !anchor.hash) return undefined;
  const id = anchor.hash.slice(1);
  const [page, plain] = [anchor.ownerDocument, new URLSearchParams(`id=${id.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("id") ?? id];
  return (page.getElementById(id) ?? page.getElementById(plain) ?? page.getElementsByName(plain)[0])?.closest(NOTES) ?? undefined;
}

/**
 * A note's first link to another site. A short note such as "Smith 1999" leads on to the bibliography.
 *
 * @param {Element} note
 * @param {boolean} mayLeadOn
 * @returns {string}
 */
function sourceIn(note, mayLeadOn = true) {
  const anchors = [...note.querySelectorAll("a")];
  const outer = anchors.find((anchor) => leaves(anchor) && anchor.host !== location.host);
  if (outer) return outer.href;
  const entry = mayLeadOn && anchors.map(noteOf).find((each) => each?.matches("cite, li") && !each.querySelector(`a[href="#${CSS.escape(note.id)}"]`));
  // A wiki links a book's author and its ISBN to pages of its own.
  return (entry && sourceIn(entry, false)) || (anchors.find((anchor) => leaves(anchor) && !anchor.closest(".mw-parser-output"))?.href ?? "");
}

/** @param {Element} note */
function wordsOf(note) {
  return /** @type {HTMLElement} */ (note).innerText.replace(/\s+/g, " ").replace(/^[\s^↑↩]+/, "").slice(0, MAX_WORDS).trim() || "a footnote";
}

/**
 * The place of the last character before this one that is not a space.
 *
 * @param {string} text
 * @param {number} at
 */
function before(text, at) {
  while (at > 1 && /\s/.test(text[at - 1])) at--;
  return Math.max(at - 1, 0);
}

/** @param {HTMLAnchorElement} anchor */
function leaves(anchor) {
  return /^https?:$/.test(anchor.protocol) && anchor.href.split("#")[0] !== anchor.ownerDocument.URL.split("#")[0];
}
