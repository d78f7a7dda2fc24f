/** Each mark's icon. A source's is filled, the model's is a dotted ring, and the reader's own is a square. */

import { element } from "./dom.js";

/** @import {Claim} from "./protocol.js" */

const SVG = "http://www.w3.org/2000/svg";
const [TICK, CROSS, DASH] = ["M4 8.5l2.7 2.7L12 5.5", "M5 5l6 6M11 5l-6 6", "M5 8h6"];

/** @type {Record<string, {path: string, words: string}>} */
const MARKS = {
  contradicted: { path: CROSS, words: "contradicted" },
  disputed: { path: "M4 6.2h8M4 9.8h8M10 3.5l-4 9", words: "disputed" },
  partly: { path: "M3.5 8l2 2L9 5.5M12 5v3.5M12 11.3v.01", words: "partly supported" },
  supported: { path: TICK, words: "supported" },
  ruled_false: { path: CROSS, words: "ruled false by you" },
  ruled_true: { path: TICK, words: "ruled true by you" },
  ruled_unsure: { path: DASH, words: "ruled unsettled by you" },
  needs_context: { path: "M5.8 6a2.2 2.2 0 1 1 3.3 1.9Q8 8.5 8 9.3M8 12v.01", words: "waiting for context" },
  doubted: { path: "M5 5l6 6M11 6.5V11H6.5", words: "doubted by the model" },
  leans_true: { path: "M5 11l6-6M6.5 5H11v4.5", words: "only a lean towards true" },
  unknown: { path: "M4 9q2-3.5 4-1t4-1", words: "unknown to the model" },
  unverified: { path: DASH, words: "not verified" },
  changed: { path: "M4 6.3h8L10 4.3M12 9.7H4l2 2", words: "changed" },
  failed: { path: "M8 4v5M8 12v.01", words: "not checked" },
  not_checkable: { path: "M5.5 10.5l5-5", words: "not checkable" },
  pending: { path: "M4.5 8h.01M8 8h.01M11.5 8h.01", words: "being checked" },
};

/**
 * The reader's ruling is drawn in place of the verdict.
 *
 * @param {{claim: Claim, changed?: object}} entry
 */
export function markOf({ claim, changed }) {
  return changed ? "changed" : claim.ruling ? `ruled_${claim.ruling.finding}` : claim.mark;
}

/** @param {string} mark */
export function icon(mark) {
  const [picture, path] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")];
  picture.setAttribute("viewBox", "0 0 16 16");
  path.setAttribute("d", (MARKS[mark] ?? MARKS.unverified).path);
  picture.append(path);
  return element("span", { className: `icon ${mark}`, ariaHidden: "true" }, picture);
}

/** @param {Record<string, number | undefined>} counts By mark. */
export function tally(counts) {
  const items = Object.entries(MARKS).flatMap(([mark, { words }]) => {
    const spoken = element("span", { className: "spoken" }, ` ${words}. `);
    return counts[mark] ? [element("span", { title: `${counts[mark]} ${words}` }, icon(mark), String(counts[mark]), spoken)] : [];
  });
  return element("span", { className: "tally" }, ...items);
}
