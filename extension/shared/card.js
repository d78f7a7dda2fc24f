/** A claim's card: the rating, then the quote or the interrogation behind it. */

import { context } from "./context.js";
import { element } from "./dom.js";
import { evidence } from "./evidence.js";
import { askedGap } from "./protocol.js";

/** @import {Claim, Probe} from "./protocol.js" */
/** @import {OnAnswer} from "./context.js" */

/** @type {Record<string, string>} */
const ICONS = { pending: "…", supported: "✓", contradicted: "✕", disputed: "≠", needs_context: "?", failed: "!" };
const ANSWERS = { supports: "agrees", contradicts: "clashes", related: "neither" };
const PUBLISHED = ["U_S", "U_R", "U_A", "U_E", "U_P", "U_V", "U_RV", "U_GC"];

/** @param {string} mark */
export function icon(mark) {
  return element("span", { className: `icon ${mark}`, ariaHidden: "true" }, ICONS[mark] ?? "–");
}

/**
 * @param {Claim} claim
 * @param {OnAnswer} onAnswer
 * @param {boolean} repeats Whether an earlier card shows the same question or assumption.
 */
function card(claim, onAnswer, repeats) {
  const reviewed = claim.evidence.some((item) => item.source === "published");
  const shown = claim.verdict === "needs_context" || claim.gaps.some((gap) => gap.origin);
  const notes = claim.notes.filter((note) => !claim.gaps.some((gap) => gap.note === note));
  return element(
    "details",
    { className: `card ${claim.mark}`, open: (shown && !repeats) || reviewed || claim.basis === "sources" },
    element(
      "summary",
      {},
      icon(claim.mark),
      element("span", { className: "headline" }, claim.headline),
      element("span", { className: "wording" }, claim.text),
    ),
    element(
      "div",
      { className: "body" },
      rating(claim),
      ...context(claim, onAnswer),
      ...notes.map((note) => element("p", { className: "note" }, note)),
      ...evidence(claim),
      interrogation(claim),
    ),
  );
}

/** @param {Claim} claim */
function rating(claim) {
  if (claim.p_true === null) {
    return claim.verdict === "unverified" && element("p", { className: "note" }, "That is no sign that the claim is true, or that it is false.");
  }
  const heard = ["sampled" in claim.scores && "the chatbot's other answers", "belief" in claim.scores && "a small model's memory"];
  const basis = claim.basis === "sources" ? "going by your sources." : `going only by ${heard.filter(Boolean).join(" and ")}.`;
  const chance = element("strong", {}, `${Math.round(claim.p_true * 100)}% likely to be true`);
  return element("p", { className: "rating" }, chance, `, ${basis}`);
}

/**
 * Folded where a source gave the rating, since the model's guesses then had no part in it.
 *
 * @param {Claim} claim
 */
function interrogation(claim) {
  if (!claim.probes.length) return null;
  const label = element("summary", { className: "label" }, "What the model said, without seeing the claim");
  return element("details", { open: claim.basis !== "sources" }, label, ...claim.probes.map(probe), doubt(claim));
}

/** @param {Claim} claim */
function doubt({ uncertainty, scores }) {
  if (uncertainty === null) return null;
  const published = PUBLISHED.filter((name) => name in scores).map((name) => `${name}\u00a0${scores[name].toFixed(2)}`);
  const line = `Uncertainty from this questioning: ${uncertainty.toFixed(2)}, on a scale of 0 to 1.`;
  return element("p", { className: "note" }, line, published.length > 0 && ` The IUQ paper's scores, higher is worse: ${published.join(" · ")}`);
}

/** @param {Probe} asked */
function probe(asked) {
  const answers = asked.answers.map((answer, index) =>
    element("li", {}, element("span", { className: `tag ${ANSWERS[asked.stances[index]]}` }, ANSWERS[asked.stances[index]]), answer),
  );
  return element("div", { className: "probe" }, element("p", {}, asked.text), element("ul", {}, ...answers));
}

/** A list of cards that redraws only what changed, so that a half-typed answer and the focus stay put. */
export class CardList {
  element = element("div", { className: "cards" });
  /** @type {Map<string, {drawn: string, card: HTMLDetailsElement}>} */
  #cards = new Map();

  /** @param {OnAnswer} onAnswer */
  constructor(onAnswer) {
    this.onAnswer = onAnswer;
  }

  /** @param {Claim[]} claims */
  show(claims) {
    const before = this.#cards;
    this.#cards = new Map();
    const asked = new Set();
    for (const claim of claims) {
      const gap = (askedGap(claim) ?? claim.gaps.find(({ origin }) => origin))?.id;
      const repeats = gap !== undefined && asked.has(gap);
      asked.add(gap);
      const drawn = JSON.stringify(claim);
      const old = before.get(claim.key);
      const now = old?.drawn === drawn ? old.card : card(claim, this.onAnswer, repeats);
      if (now !== old?.card) now.open ||= Boolean(old?.card.open) || claims.length === 1;
      this.#cards.set(claim.key, { drawn, card: now });
    }
    for (const [key, old] of before) if (this.#cards.get(key)?.card !== old.card) old.card.remove();
    let next = this.element.firstChild;
    for (const { card } of this.#cards.values()) {
      if (card === next) next = card.nextSibling;
      else this.element.insertBefore(card, next);
    }
  }
}
