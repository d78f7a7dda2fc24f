/** The card beside a mark: it follows the pointer, and stays while the reader is filling it in. */

import { CardList } from "../shared/card.js";
import { element, focused } from "../shared/dom.js";
import { linesOf, viewOf } from "../shared/marks.js";
import { name } from "../shared/groups.js";
import { Badges, cornerOf } from "./badges.js";
import { elementOf, holds, openModal, originOf } from "./trees.js";

/** @import {Surface} from "../shared/card.js" */
/** @import {Marks} from "../shared/marks.js" */
/** @import {Entry} from "../shared/reading.js" */
/** @typedef {{key: string, line: number}} Shown Which mark, and by which of its lines. */

// Long enough for the pointer to cross marks on its way to another one, or into the card.
const LINGER_MS = 250;
const MARGIN = 12;

export class Popup {
  element = element("div", { className: "surface popup", role: "dialog", ariaLabel: "Askance’s card" });
  badges = new Badges((key, how) => this.#opened(key, how));
  /** @type {Shown | undefined} */
  #shown;
  /** @type {Entry[]} */
  #entries = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #listened = new WeakSet();
  #frame = 0;

  /**
   * @param {Marks} marks
   * @param {Surface} surface
   * @param {Element} host
   * @param {AbortSignal} signal Ends the listening.
   */
  constructor(marks, surface, host, signal) {
    this.marks = marks;
    this.host = host;
    this.signal = signal;
    this.cards = new CardList({ ...surface, inPage: true });
    this.element.append(this.cards.element);
    // The card is always open, and its heading is no control.
    this.element.addEventListener("click", (event) => /** @type {Element} */ (event.target).closest(".card > summary") && event.preventDefault());
    this.element.onpointerenter = () => clearTimeout(this.#timer);
    this.badges.element.addEventListener("keydown", (event) => event.key === "Escape" && this.#dismiss(event));
    this.badges.element.addEventListener("focusout", ({ relatedTarget }) => {
      if (relatedTarget && !this.badges.element.contains(/** @type {Node} */ (relatedTarget))) this.#show(undefined);
    });
    const resized = new ResizeObserver(() => this.#moved());
    [this.cards.element, document.documentElement, document.body].forEach((each) => each && resized.observe(each));
    signal.addEventListener("abort", () => resized.disconnect());
    this.#listen(window);
  }

  /** @param {Entry[]} entries */
  refresh(entries) {
    this.#entries = entries;
    for (const { ranges } of this.marks.drawn) this.#listen(viewOf(ranges[0]), ranges[0].startContainer.getRootNode());
    this.badges.show(this.marks.drawn.filter(({ entry }) => entry.claim.verdict || name(entry) === this.#shown?.key).sort(inPageOrder));
    this.#show(this.#shown);
  }

  /** @param {string} key */
  reveal(key) {
    const mark = this.#markOf(key);
    if (mark && !cornerOf(mark)) elementOf(mark.ranges.at(-1)?.startContainer ?? document)?.scrollIntoView({ block: "center", behavior: "instant" });
    // A paragraph can be taller than the window.
    const box = mark && !cornerOf(mark) && linesOf(mark).at(-1);
    if (mark && box) viewOf(mark.ranges[0])?.scrollBy({ top: box.top - innerHeight / 3, behavior: "instant" });
    this.badges.place();
    this.#show({ key, line: Infinity });
    this.badges.get(key)?.button.focus({ preventScroll: true });
  }

  /**
   * @param {string} key
   * @param {"focus" | "press" | "hover"} how
   */
  #opened(key, how) {
    clearTimeout(this.#timer);
    if (how === "focus" && this.#shown?.key !== key) this.reveal(key);
    else if (how === "press" || (this.#shown?.key !== key && !this.#isInUse())) this.#show({ key, line: Infinity });
  }

  #isInUse() {
    return Boolean(focused(this.element)?.closest("form"));
  }

  /** @param {KeyboardEvent} event */
  #dismiss(event) {
    if (!this.#shown) return;
    event.stopPropagation();
    this.badges.get(this.#shown.key)?.button.focus({ preventScroll: true });
    this.#show(undefined);
  }

  /**
   * @param {Window | null} view
   * @param {Node} [root] Scrolling inside a shadow root is not heard outside it.
   */
  #listen(view, root) {
    const options = { signal: this.signal, capture: true, passive: true };
    if (root && !this.#listened.has(root)) root.addEventListener("scroll", () => this.#moved(), options);
    if (root) this.#listened.add(root);
    if (!view || this.#listened.has(view.document.documentElement)) return;
    this.#listened.add(view.document.documentElement);
    /** @param {MouseEvent} event */
    const under = ({ clientX, clientY }) => {
      const hit = this.marks.at(view, clientX, clientY);
      // Text behind a dialog is not under the pointer.
      const modal = view === window ? openModal() : undefined;
      if (hit && modal && !holds(modal, hit.mark.ranges[0].startContainer)) return undefined;
      return hit && { key: name(hit.mark.entry), line: hit.line };
    };
    /** @param {PointerEvent} event */
    const onMove = (event) => {
      if (event.target === this.host) return;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => {
        const hit = event.buttons ? undefined : under(event);
        if (hit?.key !== this.#shown?.key && !this.#isInUse()) this.#show(hit);
      }, LINGER_MS);
    };
    view.addEventListener("pointermove", onMove, options);
    view.addEventListener("click", (event) => event.target === this.host || this.#show(view.getSelection()?.isCollapsed ? under(event) : undefined), options);
    view.addEventListener("keydown", (event) => event.key === "Escape" && event.target !== this.host && this.#show(undefined), options);
    for (const type of ["scroll", "resize", "transitionend", "toggle"]) view.addEventListener(type, () => this.#moved(), options);
  }

  #moved() {
    if (this.#frame) return;
    this.#frame = requestAnimationFrame(() => {
      this.#frame = 0;
      this.badges.place();
      this.#place();
    });
  }

  /** @param {string | undefined} key */
  #markOf(key) {
    return this.marks.drawn.find(({ entry }) => name(entry) === key);
  }

  /** @param {Shown | undefined} shown */
  #show(shown) {
    const mark = this.#markOf(shown?.key);
    const [old, now] = [this.#shown, shown].map((each) => each && this.badges.get(each.key));
    if (old) old.button.ariaExpanded = "false";
    this.#shown = mark && shown;
    this.cards.show(mark ? this.#entries.filter((entry) => [name(entry), entry.rewords].includes(shown?.key)) : []);
    if (!mark) return this.element.remove();
    if (now) now.button.ariaExpanded = "true";
    // A claim that is still pending has no icon yet.
    const slot = now?.slot ?? this.badges.element;
    if (this.element.parentNode !== slot) slot.append(this.element);
    this.#place();
  }

  #place() {
    const mark = this.#markOf(this.#shown?.key);
    const lines = mark ? linesOf(mark) : [];
    const line = lines[this.#shown?.line ?? 0] ?? lines.at(-1);
    if (!mark || !line) return;
    const { x, y } = originOf(viewOf(mark.ranges[0]));
    const [top, bottom] = [line.top + y, line.bottom + y];
    if ((bottom < 0 || top > innerHeight) && !focused(this.element)) return this.#show(undefined);
    const { style, offsetWidth } = this.element;
    const [above, below] = [Math.min(top, innerHeight), innerHeight - Math.max(bottom, 0)];
    const goesBelow = below > this.cards.element.offsetHeight + 2 * MARGIN || below > above;
    style.left = `${Math.max(MARGIN, Math.min(line.left + x, innerWidth - offsetWidth - 2 * MARGIN))}px`;
    style.top = goesBelow ? `${innerHeight - below + 6}px` : "";
    style.bottom = goesBelow ? "" : `${innerHeight - above + 8}px`;
    style.maxHeight = `${(goesBelow ? below : above) - 2 * MARGIN}px`;
  }
}

/**
 * @param {{ranges: Range[]}} one
 * @param {{ranges: Range[]}} other
 */
function inPageOrder({ ranges: [one] }, { ranges: [other] }) {
  const sameTree = one.startContainer.getRootNode() === other.startContainer.getRootNode();
  return sameTree ? one.compareBoundaryPoints(Range.START_TO_START, other) : 0;
}
