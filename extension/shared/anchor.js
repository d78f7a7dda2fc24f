/** Finding a checked sentence in a page's text again, by its words. Nothing here touches the DOM. */

/**
 * @typedef {object} Quote
 * @property {string} exact
 * @property {string} prefix The text before it, and after it, when it was checked.
 * @property {string} suffix
 * @property {string[]} leansOn What "he" and the like were taken to mean.
 *
 * @typedef {{start: number, end: number}} Span
 */

// How much of the text on either side tells two copies of a sentence apart.
const AROUND = 200;
const EDGE_LETTERS = 60;
// A page may have a caption between a name and its "she" that the saved text left out.
const LEAN_REACH = 1200;
// The share of its words that a sentence must have in common with the quote to be offered as its new wording.
const ALIKE = 0.55;
const MAX_COPIES = 200;
const CLOSERS = `["”’')\\]]*(?:\\[[^\\]]{1,20}\\]|[⁰¹²³⁴-⁹])*`;
const BOUNDARY = new RegExp(`[.!?…]${CLOSERS}(?:\\s|$)|\\n`, "u");
const ENDS = new RegExp(`[.!?…]${CLOSERS}$`, "u");
const SENTENCE = new RegExp(`\\S[^\\n]*?(?:[.!?…]${CLOSERS}(?=\\s|$)|(?=\\n)|$)`, "gu");

export class Haystack {
  /** @type {(Span & {words: Set<string>})[] | undefined} */
  #sentences;

  /** @param {string} text */
  constructor(text) {
    this.text = text;
    // White space comes and goes with layout, so matching is done without any.
    this.bare = bare(text);
    this.offsets = Array.from(text.matchAll(/\S/g), ({ index }) => index);
  }

  /**
   * Where the quote stands unchanged, best first, each as a way from the quote's offsets to the page's. The same words
   * inside a longer or another sentence do not count: "It is false that…" must not inherit a green mark.
   *
   * @param {Quote} quote
   * @returns {((start: number, end: number) => Span)[]}
   */
  find({ exact, prefix, suffix, leansOn }) {
    const { text, offsets } = this;
    const wanted = bare(exact);
    const named = leansOn.filter((meant) => prefix.slice(-AROUND).includes(meant));
    const found = [];
    for (let at = this.bare.indexOf(wanted); wanted && at >= 0 && found.length < MAX_COPIES; at = this.bare.indexOf(wanted, at + 1)) {
      const [start, end] = [offsets[at], offsets[at + wanted.length - 1] + 1];
      const [before, after] = [text.slice(Math.max(start - LEAN_REACH, 0), start), text.slice(end, end + AROUND)];
      if (lead(before) !== lead(prefix) || trail(exact, after) !== trail(exact, suffix)) continue;
      if (!named.every((meant) => bare(before).includes(bare(meant)))) continue;
      found.push({ at, score: shared(reversed(before), reversed(prefix)) + shared([...bare(after)], [...bare(suffix.slice(0, AROUND))]) });
    }
    return found
      .sort((a, b) => b.score - a.score)
      .map(({ at }) => (start, end) => ({
        start: offsets[at + bare(exact.slice(0, start)).length],
        end: offsets[at + bare(exact.slice(0, end)).length - 1] + 1,
      }));
  }

  /**
   * The sentence that a changed quote has most likely become.
   *
   * @param {Quote} quote
   * @returns {Span | undefined}
   */
  likeliest({ exact, prefix, suffix }) {
    this.#sentences ??= Array.from(this.text.matchAll(SENTENCE), ({ 0: sentence, index }) => ({
      start: index,
      end: index + sentence.length,
      words: wordsOf(sentence),
    }));
    const ours = wordsOf(exact);
    // A neighbour that was there all along is not what the quote has become.
    const around = bare(`${prefix.slice(-LEAN_REACH)}\0${suffix.slice(0, LEAN_REACH)}`);
    let [best, most] = [/** @type {Span | undefined} */ (undefined), ALIKE];
    for (const { start, end, words } of this.#sentences) {
      const common = [...ours].filter((word) => words.has(word)).length;
      const likeness = Math.max((2 * common) / (ours.size + words.size), common === ours.size && common > 3 ? ALIKE + 0.01 : 0);
      if (likeness > most && !around.includes(bare(this.text.slice(start, end)))) [best, most] = [{ start, end }, likeness];
    }
    return best;
  }
}

/** @param {string} text */
function bare(text) {
  return text.replace(/\s+/g, "");
}

/** @param {string} text */
function letters(text) {
  return text.replace(/\[[^\]]{1,20}\]|[^\p{L}\p{N}%]+/gu, "");
}

/** @param {string} text */
function wordsOf(text) {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
}

/**
 * The part of the quote's sentence that stands before it.
 *
 * @param {string} before
 */
function lead(before) {
  return letters(before.slice(-AROUND).split(BOUNDARY).at(-1) ?? "").slice(-EDGE_LETTERS);
}

/**
 * @param {string} exact
 * @param {string} after
 */
function trail(exact, after) {
  const ended = ENDS.test(exact) && !/^\p{N}/u.test(after);
  return ended ? "" : letters(after.slice(0, AROUND).split(BOUNDARY)[0]).slice(0, EDGE_LETTERS);
}

/** @param {string} before */
function reversed(before) {
  return [...bare(before.slice(-AROUND))].reverse();
}

/**
 * @param {string[]} one
 * @param {string[]} other
 */
function shared(one, other) {
  const differs = one.findIndex((letter, at) => letter !== other[at]);
  return differs < 0 ? one.length : differs;
}
