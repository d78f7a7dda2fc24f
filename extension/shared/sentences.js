/** Growing a selection to whole sentences. Too much does no harm, since Askance splits the text again. */

const SENTENCES = new Intl.Segmenter("en", { granularity: "sentence" });
const FOOTNOTE = /\[[^[\]]{1,30}\]|(?<=[.!?”"])[⁰¹²³⁴-⁹]+/g;
// The browser takes the full stop of an initial, a title or "U.S." for a sentence's end.
const ABBREVIATION = /(?:^|[\s(“"])(?:\p{Lu}\p{Ll}{0,2}|Prof|Capt|Corp|Sept|vs|(?:\p{L}\.)+\p{L})\.\s*$/u;
// A claim is no longer than this.
const REACH = 1200;

/**
 * @param {string} text
 * @param {number} start
 * @param {number} end
 * @returns {[number, number]} It takes in the footnote marks after its last sentence.
 */
export function wholeSentences(text, start, end) {
  const from = Math.max(start - REACH, 0);
  const near = text.slice(from, end + REACH).replace(FOOTNOTE, (mark) => " ".repeat(mark.length));
  const chosen = near.slice(start - from, end - from);
  // A stray space, quotation mark or full stop at either end does not bring in a neighbour.
  const [first, last] = [chosen.search(/[\p{L}\p{N}]/u), chosen.split("").findLastIndex((each) => /[\p{L}\p{N}]/u.test(each))];
  if (first < 0) return [start, end];
  // A line that was wrapped by hand goes on in the next.
  const flowed = near.replace(/(?<=[\p{L},])\n(?=\p{Ll})/gu, " ");
  const starts = [...SENTENCES.segment(flowed)].map(({ index }) => index);
  const edges = starts.filter((at) => flowed[at - 1] === "\n" || !ABBREVIATION.test(flowed.slice(Math.max(at - 16, 0), at))).map((at) => from + at);
  const opens = edges.findLast((at) => at <= start + first) ?? from;
  const closes = edges.find((at) => at > start + last) ?? from + near.length;
  const grown = text.slice(opens, closes);
  return [opens + grown.length - grown.trimStart().length, opens + grown.trimEnd().length];
}
