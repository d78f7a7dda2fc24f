/** The desk's tally, and its list of problems with the worst first. A ruling leaves a problem in its place. */

import { arrange } from "/shared/card.js";
import { element, setText } from "/shared/dom.js";
import { icon, markOf } from "/shared/icons.js";

/** @import {Claim} from "/shared/protocol.js" */

/** @type {Record<string, string>} */
const KINDS = {
  contradicted: "Contradicted",
  disputed: "Sources disagree",
  misquoted: "Misquoted",
  partly: "Partly supported",
  unsourced: "No source",
  needs_context: "Needs context",
  failed: "Not checked",
  ruled: "Questioned by you",
};

/** @param {Claim} claim */
function kindOf({ card, ruling, unreached }) {
  if (unreached) return null;
  return card.problem ?? (ruling && ruling.finding !== "true" ? "ruled" : null);
}

export class Problems {
  /** @type {WeakMap<Claim, HTMLButtonElement>} A claim that changes is another object. */
  #rows = new WeakMap();
  #headings = Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, element("h3")]));
  /** @type {string[]} */
  #keys = [];

  /**
   * @param {HTMLElement} list
   * @param {HTMLElement} tally
   * @param {(key: string) => void} onSelect
   */
  constructor(list, tally, onSelect) {
    this.list = list;
    this.tally = tally;
    this.onSelect = onSelect;
  }

  /**
   * @param {Claim[]} claims
   * @param {string | undefined} selected
   * @param {string} text Of the draft.
   */
  show(claims, selected, text) {
    const hadFocus = this.list.contains(document.activeElement);
    const groups = Object.keys(KINDS).map((kind) => ({ kind, own: claims.filter((claim) => kindOf(claim) === kind) })).filter(({ own }) => own.length);
    const children = groups.flatMap(({ kind, own }) => {
      setText(this.#headings[kind], `${KINDS[kind]} (${own.length})`);
      return [this.#headings[kind], ...own.map((claim) => this.#row(claim, claim.key === selected, text))];
    });
    const kept = new Set(/** @type {Element[]} */ (children));
    for (const old of [...this.list.children]) if (!kept.has(old)) old.remove();
    arrange(this.list, children);
    this.#keys = groups.flatMap(({ own }) => own.map(({ key }) => key));
    if (hadFocus) this.#current()?.focus({ preventScroll: true });
    const [problems, supported] = [groups.flatMap(({ own }) => own), claims.filter(({ verdict }) => verdict === "supported").length];
    const ruled = problems.filter(({ ruling }) => ruling).length;
    const counts = [...groups.map(({ kind, own }) => `${own.length} ${KINDS[kind].toLowerCase()}`), `${supported} supported`];
    setText(this.tally, `${counts.join(", ")}.${ruled ? ` You have ruled on ${ruled} of ${problems.length}.` : ""}`);
  }

  /**
   * @param {string | null} key
   * @param {1 | -1} step
   */
  beside(key, step) {
    const at = this.#keys.indexOf(key ?? "");
    return this.#keys[at < 0 ? 0 : at + step];
  }

  reveal() {
    this.#current()?.scrollIntoView({ block: "nearest" });
  }

  #current() {
    return /** @type {HTMLElement | null} */ (this.list.querySelector("[aria-current]"));
  }

  /**
   * @param {Claim} claim
   * @param {boolean} isSelected
   * @param {string} text
   */
  #row(claim, isSelected, text) {
    let row = this.#rows.get(claim);
    if (!row) {
      const edges = [claim.start, ...claim.spans.flatMap(({ start, end }) => [start, end]), claim.end];
      const words = edges.slice(1).map((end, at) => (at % 2 ? element("mark", {}, text.slice(edges[at], end)) : text.slice(edges[at], end)));
      const ruling = claim.ruling ? element("small", {}, claim.ruling.headline) : null;
      row = element("button", { className: claim.ruling ? "ruled" : "", onclick: () => this.onSelect(claim.key) }, icon(markOf({ claim })), element("span", {}, ...words), ruling);
      this.#rows.set(claim, row);
    }
    if (Boolean(row.ariaCurrent) !== isSelected) row.ariaCurrent = isSelected ? "true" : null;
    return row;
  }
}
