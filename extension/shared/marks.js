/** Underlining claims with the CSS Custom Highlight API, which leaves the text's own nodes alone. */

import { markOf } from "./icons.js";

/** @import {Entry} from "./reading.js" */
/** @typedef {{entry: Entry, ranges: Range[], spans: Range[]}} Mark */
/** @typedef {Window & typeof globalThis} View */

const PREFIX = "askance-";
const STRONG_DOUBT = 3;

export class Marks {
  /** @type {Mark[]} */
  drawn = [];
  /** @type {[HighlightRegistry, string][]} Each frame has a registry of its own. */
  #registered = [];

  /** @param {Mark[]} marks */
  show(marks) {
    for (const [registry, name] of this.#registered.splice(0)) registry.delete(name);
    this.drawn = marks.filter(({ ranges }) => ranges.length);
    const open = this.drawn.filter(({ entry }) => markOf(entry) !== "supported");
    for (const { entry, ranges } of this.drawn) {
      // The claims of one sentence can share words, and green never lies on those of a claim that is not supported.
      const others = markOf(entry) === "supported" ? open.filter((other) => other.entry.claim.sentence === entry.claim.sentence) : [];
      const isStrong = markOf(entry) === "doubted" && entry.claim.card.doubt === STRONG_DOUBT;
      this.#add(isStrong ? "strongly_doubted" : markOf(entry), others.flatMap((other) => other.ranges).reduce(without, ranges));
    }
    // These come last, so that they lie on top. The reader's ruling takes their place as it does the verdict's.
    for (const { entry, spans } of this.drawn) {
      if (markOf(entry) === entry.claim.mark) this.#add(entry.claim.mark === "doubted" ? "doubt" : "span", spans);
    }
  }

  /**
   * @param {string} mark
   * @param {Range[]} ranges
   */
  #add(mark, ranges) {
    const view = ranges.length ? viewOf(ranges[0]) : null;
    if (!view) return;
    const [registry, name] = [registryOf(view), PREFIX + mark];
    if (!this.#registered.some((known) => known[0] === registry && known[1] === name)) {
      registry.set(name, new view.Highlight());
      this.#registered.push([registry, name]);
    }
    for (const range of ranges) registry.get(name)?.add(range);
  }

  /**
   * The shortest claim under a point of a frame's viewport, and which of its lines is there.
   *
   * @param {Window} view
   * @param {number} x
   * @param {number} y
   */
  at(view, x, y) {
    const hits = this.drawn.flatMap((mark) => {
      const line = viewOf(mark.ranges[0]) === view ? linesOf(mark).findIndex((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom + 3) : -1;
      return line < 0 ? [] : [{ mark, line, length: mark.entry.claim.end - mark.entry.claim.start }];
    });
    return hits.sort((a, b) => a.length - b.length).at(0);
  }
}

/**
 * @param {Range[]} ranges
 * @param {Range} hole
 */
function without(ranges, hole) {
  return ranges.flatMap((range) => {
    const apart = range.startContainer.getRootNode() !== hole.startContainer.getRootNode() ||
      range.compareBoundaryPoints(Range.END_TO_START, hole) >= 0 || range.compareBoundaryPoints(Range.START_TO_END, hole) <= 0;
    if (apart) return [range];
    const [before, after] = [range.cloneRange(), range.cloneRange()];
    before.setEnd(hole.startContainer, hole.startOffset);
    after.setStart(hole.endContainer, hole.endOffset);
    return [before, after].filter((part) => !part.collapsed);
  });
}

/**
 * In Firefox a content script's `CSS` is the top page's, whichever frame it is asked of, so the frame's own is taken.
 *
 * @param {View & {wrappedJSObject?: View}} view
 */
function registryOf(view) {
  return (view === window ? view : (view.wrappedJSObject ?? view)).CSS.highlights;
}

/** @param {Mark} mark */
export function linesOf({ ranges }) {
  return ranges.flatMap((range) => [...range.getClientRects()]).filter((box) => box.width > 0);
}

/** @param {Range} range */
export function viewOf(range) {
  return /** @type {View | null} */ (range.startContainer.ownerDocument?.defaultView ?? null);
}
