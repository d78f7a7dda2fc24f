/** The model's uncertainty along a text, as one bar for each claim. A bar leads to its claim. */

import { element } from "./dom.js";
import { name } from "./groups.js";
import { markOf } from "./icons.js";
import { arrange } from "./card.js";

/** @import {Entry} from "./reading.js" */

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export class Strip {
  element = element("div", { className: "strip", role: "toolbar", ariaLabel: "The model’s uncertainty along the text", hidden: true });
  /** @type {Map<string, HTMLButtonElement>} */
  #bars = new Map();

  /** @param {(entry: Entry) => void} lead */
  constructor(lead) {
    this.lead = lead;
    this.element.addEventListener("keydown", (event) => this.#step(event));
  }

  /** @param {Entry[]} entries */
  show(entries) {
    this.element.hidden = entries.length < 2 || entries.every(({ claim }) => claim.card.doubt === null);
    const before = this.#bars;
    const shown = this.element.hidden ? [] : entries.toSorted((one, other) => one.claim.start - other.claim.start);
    this.#bars = new Map(shown.map((entry) => [name(entry), this.#drawn(before.get(name(entry)) ?? element("button", { tabIndex: -1 }), entry)]));
    for (const [key, old] of before) if (!this.#bars.has(key)) old.remove();
    const bars = [...this.#bars.values()];
    arrange(this.element, bars);
    if (bars.length && bars.every((bar) => bar.tabIndex)) bars[0].tabIndex = 0;
  }

  /**
   * A claim that the model did not rate, or that a source or the reader settled, has no height.
   *
   * @param {HTMLButtonElement} bar
   * @param {Entry} entry
   */
  #drawn(bar, entry) {
    const { claim } = entry;
    const isRated = claim.card.doubt !== null && markOf(entry) === claim.mark;
    const height = !isRated ? 0 : claim.mark === "unknown" ? 0.5 : 1 - (claim.p_true ?? 1);
    bar.className = markOf(entry);
    bar.style.setProperty("--doubt", String(height));
    bar.style.flexGrow = String(claim.end - claim.start);
    bar.ariaLabel = bar.title = `${claim.ruling?.headline ?? claim.headline}: ${claim.text}`;
    bar.onclick = () => this.lead(entry);
    return bar;
  }

  /** @param {KeyboardEvent} event The strip is one stop for Tab, and the arrows move inside it. */
  #step(event) {
    const bars = [...this.#bars.values()];
    const at = bars.findIndex((bar) => bar === event.target);
    if (!(event.key in STEPS) || at < 0) return;
    event.preventDefault();
    const next = bars[Math.min(Math.max(at + STEPS[event.key], 0), bars.length - 1)];
    for (const bar of bars) bar.tabIndex = bar === next ? 0 : -1;
    next.focus();
  }
}
