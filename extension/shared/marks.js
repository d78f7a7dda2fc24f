/** Underlining claims with the CSS Custom Highlight API, which leaves the text's own nodes alone. */

/** @import {Claim} from "./protocol.js" */

const PREFIX = "askance-";

export class Marks {
  /** @type {{claim: Claim, ranges: Range[]}[]} */
  #drawn = [];

  /** @param {(start: number, end: number) => Range[]} locate Where a span of the checked text is on the page. */
  constructor(locate) {
    this.locate = locate;
  }

  /** @param {Claim[]} claims */
  show(claims) {
    for (const name of [...CSS.highlights.keys()]) if (name.startsWith(PREFIX)) CSS.highlights.delete(name);
    this.#drawn = claims.map((claim) => ({ claim, ranges: this.locate(claim.start, claim.end) }));
    for (const { claim, ranges } of this.#drawn) {
      const highlight = CSS.highlights.get(PREFIX + claim.mark) ?? new Highlight();
      ranges.forEach((range) => highlight.add(range));
      CSS.highlights.set(PREFIX + claim.mark, highlight);
    }
  }

  /**
   * The shortest claim under a point of the viewport, and the line of it that is there.
   *
   * @param {number} x
   * @param {number} y
   */
  at(x, y) {
    const hits = this.#drawn.flatMap(({ claim, ranges }) =>
      ranges
        .flatMap((range) => [...range.getClientRects()])
        .filter((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom + 3)
        .map((box) => ({ claim, box })),
    );
    return hits.sort((a, b) => a.claim.end - a.claim.start - (b.claim.end - b.claim.start)).at(0);
  }
}
