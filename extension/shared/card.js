/** Draws the card that the server built for a claim, and below it what the reader can do. */

import { context } from "./context.js";
import { element, focused, note } from "./dom.js";
import { evidence } from "./evidence.js";
import { icon, markOf } from "./icons.js";
import { interrogation } from "./interrogation.js";
import { name } from "./groups.js";
import { nextSteps } from "./steps.js";
import { Tools } from "./tools.js";

/** @import {Reminder} from "./protocol.js" */
/** @import {Act, Entry} from "./reading.js" */
/** @typedef {{act: Act, home: string, inPage?: boolean, isOpen?: boolean}} Surface `home` is the local page. `inPage` is beside the mark, and with `isOpen` no card starts folded. */

class Card {
  #summary = element("summary");
  #findings = element("div", { className: "findings" });
  #drawn = "";

  /** @param {Surface} surface */
  constructor(surface) {
    this.surface = surface;
    this.tools = new Tools(surface);
    this.element = element("details", {}, this.#summary, element("div", { className: "body" }, this.#findings, this.tools.element));
  }

  /**
   * Only what changed is redrawn, so that a half-typed note and the focus stay put.
   *
   * @param {Entry} entry
   * @param {boolean} opens
   */
  show(entry, opens) {
    const { claim, changed } = entry;
    const held = focused(this.element);
    this.tools.show(entry);
    const drawn = JSON.stringify([{ ...claim, deepening: false }, changed, entry.rewords]);
    if (drawn !== this.#drawn) {
      this.#drawn = drawn;
      this.element.className = `card ${markOf(entry)}${entry.rewords ? " reworded" : ""}`;
      this.element.open ||= opens || this.tools.isOpen;
      const headline = changed ? "This text has changed since it was checked" : (claim.ruling?.headline ?? claim.headline);
      this.#summary.replaceChildren(
        icon(markOf(entry)),
        element("span", { className: "headline" }, headline),
        element("span", { className: "wording" }, entry.yours ? element("em", {}, "Your wording: ") : null, ...wording(claim.card)),
      );
      const parts = changed ? change(entry, this.surface.act) : findings(entry, this.surface);
      this.#findings.replaceChildren(...parts.filter((part) => part instanceof Element));
    }
    if (held && !held.checkVisibility()) this.#summary.focus({ preventScroll: true });
  }
}

/** @param {Entry["claim"]["card"]} card */
function wording({ pieces }) {
  return pieces.map(({ text, kind }) => (kind ? element("mark", {}, text) : text));
}

/**
 * @param {Entry} entry
 * @param {Surface} surface
 */
function findings(entry, surface) {
  const [{ id, claim: { key, card } }, { act, home }] = [entry, surface];
  return [
    card.ruling?.note && element("p", { className: "yours" }, card.ruling.note),
    card.ruling && note(`Askance found: ${card.headline}.`),
    ...card.lapsed.map((text) => element("p", { className: "yours" }, text)),
    ...card.corrections.map((text) => element("p", { className: "correction" }, text)),
    card.rating && element("p", { className: "rating" }, element("strong", {}, card.rating.chance), `, ${card.rating.basis}.`),
    card.caution && note(card.caution),
    card.earlier && earlier(card.earlier, home),
    ...context(card, { id, key }, (answer, gap) => act({ type: "answer", id, key, answer, gap })),
    ...card.notes.map((text) => note(text)),
    ...evidence(card, home),
    nextSteps(entry, surface),
    card.questioning && interrogation(card.questioning),
  ];
}

/**
 * The old result is of other words, so it is named and no more.
 *
 * @param {Entry} entry
 * @param {Act} act
 */
function change({ id, claim, changed }, act) {
  const now = changed?.now;
  const onclick = () => act({ type: "again", id, key: claim.key });
  return [
    now ? element("figure", {}, element("figcaption", {}, "The page now reads"), element("blockquote", {}, now)) : element("p", {}, "It is no longer on the page."),
    note(`For the earlier words: ${claim.ruling?.headline ?? claim.headline}.`),
    now && element("p", {}, element("button", { className: "primary", onclick }, "Check it as it is now")),
  ];
}

/**
 * @param {Reminder} reminder
 * @param {string} home
 */
function earlier({ check_id, lead, detail, then, ruling }, home) {
  return element(
    "div",
    { className: "earlier" },
    element("p", {}, element("a", { href: `${home}#history/${check_id}`, target: "_blank" }, lead), detail),
    element("p", {}, ...(ruling ? [element("strong", {}, ruling.headline), ruling.note ? `: ${ruling.note}` : "."] : [then])),
  );
}

export class CardList {
  element = element("div", { className: "cards" });
  /** @type {Map<string, Card>} */
  #cards = new Map();

  /** @param {Surface} surface */
  constructor(surface) {
    this.surface = surface;
  }

  /**
   * @param {Entry[]} entries
   * @param {boolean} brief Whether only the cards that warn open by themselves.
   */
  show(entries, brief = false) {
    const before = this.#cards;
    this.#cards = new Map();
    const asked = new Set();
    for (const entry of entries) {
      const { claim } = entry;
      const gap = (claim.card.question ?? claim.card.gaps.find((each) => each.is_assumed)?.form)?.gap;
      // A question or an assumption that several claims share is shown open once.
      const unsettled = (claim.verdict === "needs_context" || gap !== undefined) && !(gap && asked.has(gap));
      asked.add(gap);
      const warns = ["contradicted", "disputed", "partly", "changed"].includes(markOf(entry)) || Boolean(claim.earlier?.ruling ?? entry.rewords ?? claim.card.lapsed[0]);
      const telling = unsettled || claim.basis === "sources" || claim.evidence.some((item) => item.source === "published");
      const card = before.get(name(entry)) ?? new Card(this.surface);
      card.show(entry, warns || Boolean(this.surface.inPage ?? this.surface.isOpen) || (!brief && (telling || entries.length === 1)));
      this.#cards.set(name(entry), card);
    }
    for (const [key, old] of before) if (!this.#cards.has(key)) old.element.remove();
    arrange(this.element, [...this.#cards.values()].map((card) => card.element));
  }

  /** @param {Entry} entry */
  open(entry) {
    const shown = this.#cards.get(name(entry))?.element;
    if (!shown) return;
    shown.open = true;
    shown.scrollIntoView({ block: "nearest" });
    shown.querySelector("summary")?.focus({ preventScroll: true });
  }
}

/**
 * Put the children in this order, and move none that is in place already: a moved element loses the focus.
 *
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = child.nextSibling;
    else parent.insertBefore(child, next);
  }
}
