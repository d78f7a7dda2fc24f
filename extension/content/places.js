/** Where each checked sentence is on the page now. When the page changes under one, it is sought again by its words. */

import { Haystack } from "../shared/anchor.js";
import { sentenceOf } from "../shared/groups.js";
import { rangeOver, readRanges } from "./text.js";
import { blockOf, holds } from "./trees.js";

/** @import {Claim} from "../shared/protocol.js" */
/** @import {Check} from "../shared/reading.js" */
/** @import {Read} from "./text.js" */

/**
 * @typedef {object} Spot
 * @property {Read["locate"]} [locate] By the check's offsets. Without it, the sentence is not on the page.
 * @property {Element[]} blocks What holds it, and so what has to change for it to change.
 * @property {boolean} doubtful Whether the page has changed there since.
 * @property {{text: string, locate: Read["locate"]}} [now] What it seems to have become.
 */

const SETTLE_MS = 60;
// A page that never stops changing is read for at most one part in this many of the time.
const REST = 15;
// While only lost sentences are waited for.
const LOST_MS = 2000;

export class Places {
  /** @type {Map<string, Read["locate"]>} By check, as it was selected. */
  #selected = new Map();
  /** @type {Map<string, Spot>} */
  #spots = new Map();
  /** @type {{read: Read, haystack: Haystack} | undefined} */
  #page;
  #observer = new MutationObserver((records) => this.#noticed(records.map(({ target }) => target)));
  #observed = new WeakSet();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #due = Infinity;
  #restUntil = 0;

  /**
   * @param {() => void} onChange
   * @param {AbortSignal} signal
   */
  constructor(onChange, signal) {
    this.onChange = onChange;
    this.#observe(document);
    document.addEventListener("load", ({ target }) => this.#noticed([/** @type {Node} */ (target)]), { capture: true, signal });
    signal.addEventListener("abort", () => {
      this.#observer.disconnect();
      clearTimeout(this.#timer);
    });
  }

  /**
   * @param {string} id
   * @param {Read["locate"]} locate
   */
  pin(id, locate) {
    this.#selected.set(id, locate);
  }

  /** @param {Check} check Whether any of its sentences is still in the very nodes that it was found in. */
  stands(check) {
    return check.claims.some((claim) => {
      const { key, start, end } = sentenceOf(check, claim);
      return this.#spots.get(`${check.id}/${key}`)?.locate?.(start, end).some((range) => range.getClientRects().length);
    });
  }

  /**
   * @param {Check} check
   * @param {Claim} claim
   * @returns {{ranges: Range[], spans: Range[], lost: boolean, now?: Spot["now"]}}
   */
  of(check, claim) {
    if (check.unmarked || check.follows?.key) return { ranges: [], spans: [], lost: false };
    const { key, start, end } = sentenceOf(check, claim);
    let spot = this.#spots.get(`${check.id}/${key}`);
    if (!spot) {
      const selected = this.#selected.get(check.id);
      spot = selected?.(start, end).length ? this.#spot(selected, start, end) : this.#sought(check, claim);
    } else if (spot.doubtful && (this.#page || performance.now() >= this.#restUntil)) {
      spot = this.#sought(check, claim, spot);
    }
    this.#spots.set(`${check.id}/${key}`, spot);
    const locate = spot.locate?.(start, end).length ? spot.locate : () => [];
    const spans = [...claim.spans, ...claim.doubts].flatMap((span) => locate(span.start, span.end));
    return { ranges: locate(claim.start, claim.end), spans, lost: !spot.locate, now: spot.now };
  }

  /**
   * @param {Read["locate"]} locate
   * @param {number} start
   * @param {number} end
   * @returns {Spot}
   */
  #spot(locate, start, end) {
    const blocks = [...new Set(locate(start, end).map((range) => blockOf(range.startContainer)))];
    blocks.forEach((block) => this.#observe(block.getRootNode()));
    return { locate, blocks, doubtful: false };
  }

  /**
   * @param {Check} check
   * @param {Claim} claim
   * @param {Spot} [old]
   * @returns {Spot}
   */
  #sought(check, claim, old) {
    const { read, haystack } = this.#read();
    const { start, end } = sentenceOf(check, claim);
    const quote = {
      exact: check.text.slice(start, end),
      prefix: check.before + check.text.slice(0, start),
      suffix: check.text.slice(end) + check.after,
      leansOn: claim.gaps.flatMap(({ meant, origin }) => (meant && origin ? [meant] : [])),
    };
    /** @type {Read["locate"][]} */
    const copies = haystack.find(quote).map((toPage) => (from, to) => {
      const span = toPage(from - start, to - start);
      return read.locate(span.start, span.end);
    });
    const stayed = copies.find((copy) => copy(start, end).some((range) => old?.blocks.includes(blockOf(range.startContainer))));
    if (copies.length) return this.#spot(stayed ?? copies[0], start, end);
    const span = haystack.likeliest(quote);
    /** @type {Spot["now"]} */
    const now = span && { text: read.text.slice(span.start, span.end), locate: (from, to) => read.locate(span.start + from, span.start + to) };
    return { blocks: [], doubtful: false, now };
  }

  #read() {
    if (!this.#page) {
      const began = performance.now();
      const read = readRanges([rangeOver(document.body ?? document.documentElement)], { frames: true });
      this.#page = { read, haystack: new Haystack(read.text) };
      this.#restUntil = began + REST * (performance.now() - began);
    }
    return this.#page;
  }

  /** @param {Node} root */
  #observe(root) {
    if (!this.#observed.has(root)) this.#observer.observe(root, { childList: true, characterData: true, subtree: true });
    this.#observed.add(root);
  }

  /** @param {Node[]} targets */
  #noticed(targets) {
    this.#page = undefined;
    let wait = Infinity;
    for (const spot of this.#spots.values()) {
      const touched = spot.blocks.some((block) => !block.isConnected || !block.ownerDocument.defaultView || targets.some((target) => holds(block, target)));
      if (touched || !spot.locate) {
        spot.doubtful = true;
        wait = Math.min(wait, touched ? SETTLE_MS : LOST_MS);
      }
    }
    // At once, to take the marks off words that are gone, and again when the page may be read.
    if (wait === SETTLE_MS) this.onChange();
    const due = Math.max(performance.now() + wait, this.#restUntil + 1);
    if (due >= this.#due) return;
    clearTimeout(this.#timer);
    this.#due = due;
    this.#timer = setTimeout(() => {
      this.#due = Infinity;
      this.#restUntil = 0;
      this.onChange();
    }, due - performance.now());
  }
}
