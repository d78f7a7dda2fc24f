/** The card that follows the pointer onto a mark. */

import { CardList } from "../shared/card.js";
import { element } from "../shared/dom.js";

/** @import {OnAnswer} from "../shared/context.js" */
/** @import {Marks} from "../shared/marks.js" */
/** @import {Claim} from "../shared/protocol.js" */

// Long enough for the pointer to cross marks on its way to another one, or into the card.
const LINGER_MS = 250;
const MARGIN = 12;

export class Popup {
  element = element("div", { className: "surface popup", hidden: true });
  /** @type {{claim: Claim, box: DOMRect} | undefined} */
  #shown;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {Marks} marks
   * @param {OnAnswer} onAnswer
   * @param {AbortSignal} signal Ends the listening.
   */
  constructor(marks, onAnswer, signal) {
    this.cards = new CardList(onAnswer);
    this.element.append(this.cards.element);
    const options = { signal, capture: true, passive: true };
    /** @param {Event} event */
    const isOurs = (event) => event.target === this.#host();
    addEventListener(
      "pointermove",
      (event) => {
        clearTimeout(this.#timer);
        if (isOurs(event) || this.element.querySelector("input:focus")) return;
        const hit = marks.at(event.clientX, event.clientY);
        if (hit?.claim.key === this.#shown?.claim.key) return;
        this.#timer = setTimeout(() => this.#show(hit), LINGER_MS);
      },
      options,
    );
    addEventListener("click", (event) => isOurs(event) || this.#show(marks.at(event.clientX, event.clientY)), options);
    addEventListener("scroll", () => this.#show(undefined), options);
    addEventListener("keydown", (event) => event.key === "Escape" && this.#show(undefined), options);
  }

  /** @param {Claim[]} claims */
  refresh(claims) {
    const shown = this.#shown;
    const claim = claims.find(({ key }) => key === shown?.claim.key);
    this.#show(shown && claim && { claim, box: shown.box });
  }

  #host() {
    return /** @type {ShadowRoot} */ (this.element.getRootNode()).host;
  }

  /** @param {{claim: Claim, box: DOMRect} | undefined} hit */
  #show(hit) {
    this.#shown = hit;
    this.element.hidden = !hit;
    this.cards.show(hit ? [hit.claim] : []);
    if (!hit) return;
    const { style } = this.element;
    const below = innerHeight - hit.box.bottom;
    const goesBelow = below > this.element.scrollHeight + MARGIN || below > hit.box.top;
    style.left = `${Math.max(MARGIN, Math.min(hit.box.left, innerWidth - this.element.offsetWidth - 2 * MARGIN))}px`;
    style.top = goesBelow ? `${hit.box.bottom + 4}px` : "";
    style.bottom = goesBelow ? "" : `${innerHeight - hit.box.top + 4}px`;
    style.maxHeight = `${(goesBelow ? below : hit.box.top) - MARGIN}px`;
  }
}
