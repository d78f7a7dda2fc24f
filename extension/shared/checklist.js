/** The list of a page's checks, each with its progress and its cards. The overlay, side panel and local page share it. */

import { arrange, CardList } from "./card.js";
import { copy } from "./citation.js";
import { element, setText } from "./dom.js";
import { SETUP_ERRORS } from "./groups.js";
import { markOf, tally } from "./icons.js";
import { markdown } from "./markdown.js";
import { Strip } from "./strip.js";

/** @import {Surface} from "./card.js" */
/** @import {Entry, Group} from "./reading.js" */

const COPY = "Copy as Markdown";
const SAID_MS = 3000;

class Section {
  #label = element("h3");
  #status = element("p", { className: "status" });
  // Speaks the end of a check and its errors, and not each step on the way.
  #spoken = element("p", { className: "spoken", role: "status" });
  #progress = element("progress", { ariaLabel: "Claims checked" });
  #tally = element("span");
  #aside = element("p", { className: "aside" });
  #counted = "";

  /**
   * @param {string} id
   * @param {Surface} surface
   */
  constructor(id, surface) {
    const { act } = surface;
    this.cards = new CardList(surface);
    this.strip = new Strip((entry) => (entry.marked ? act({ type: "reveal", id: entry.id, key: entry.claim.key }) : this.cards.open(entry)));
    this.stop = element("button", { className: "quiet", name: "stop", onclick: () => act({ type: "cancel", id }) }, "Stop");
    this.retry = element("button", { name: "retry", onclick: () => act({ type: "retry", id }) }, "Try again");
    this.goOn = element("button", { name: "go-on", onclick: () => act({ type: "go-on", id }) }, "Go on");
    this.setUp = element("button", { name: "set-up", onclick: () => act({ type: "set-up" }) }, "Set up");
    this.copy = element("button", { name: "markdown", ariaLive: "polite" }, COPY);
    const title = element("div", { className: "title" }, this.#label, this.#tally, this.stop);
    const remedies = element("div", { className: "remedies" }, this.retry, this.goOn, this.setUp, this.copy);
    const head = element("div", { className: "head" }, title, this.strip.element, this.#progress, this.#status, this.#spoken, remedies);
    this.element = element("div", { className: "check" }, head, this.cards.element, this.#aside);
  }

  /** @param {Group} group */
  show(group) {
    const { label, status, error, busy, done, total, aside, brief, isFaulty, unfinished, canRetry, entries } = group;
    const own = entries.filter((entry) => !entry.rewords);
    setText(this.#label, label);
    setText(this.#status, status);
    setText(this.#aside, aside);
    const results = own.length <= 3 && !error ? own.map(({ claim }) => `${claim.ruling?.headline ?? claim.headline}.`) : [];
    setText(this.#spoken, busy ? "Checking." : [status, ...results].join(" "));
    this.#status.classList.toggle("error", isFaulty);
    this.#progress.hidden = this.stop.hidden = !busy;
    // Once every claim has a first result, how much is left is not known.
    if (done && done < total) this.#progress.value = done / total;
    else this.#progress.removeAttribute("value");
    this.retry.hidden = !canRetry;
    this.copy.hidden = busy || !entries.length || !(brief || entries[0].citations);
    this.copy.onclick = async () => {
      this.copy.textContent = (await copy(markdown(group), this.element)) ? "Copied" : "The browser did not allow copying";
      setTimeout(() => (this.copy.textContent = COPY), SAID_MS);
    };
    this.goOn.hidden = !unfinished;
    this.setUp.hidden = !SETUP_ERRORS.includes(error ?? "") || !globalThis.chrome?.runtime?.id;
    /** @type {Record<string, number>} */
    const counts = {};
    for (const mark of own.length > 1 ? own.map(markOf) : []) counts[mark] = (counts[mark] ?? 0) + 1;
    if (this.#counted !== (this.#counted = JSON.stringify(counts))) this.#tally.replaceChildren(tally(counts));
    this.strip.show(own);
    this.cards.show(entries, brief);
  }
}

export class Checklist {
  element = element("div", { className: "checks" });
  /** @type {Map<string, Section>} */
  #sections = new Map();

  /** @param {Surface} surface */
  constructor(surface) {
    this.surface = surface;
  }

  /** @param {Entry} entry */
  open(entry) {
    this.#sections.get(entry.id)?.cards.open(entry);
  }

  /** @param {Group[]} groups */
  show(groups) {
    const before = this.#sections;
    this.#sections = new Map(groups.map(({ id }) => [id, before.get(id) ?? new Section(id, this.surface)]));
    for (const [id, old] of before) if (!this.#sections.has(id)) old.element.remove();
    arrange(this.element, [...this.#sections.values()].map((section) => section.element));
    for (const group of groups) this.#sections.get(group.id)?.show(group);
  }
}
