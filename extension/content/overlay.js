/** One check in the page: its marks, the card on hover, and the panel that lists its claims. */

import { CardList } from "../shared/card.js";
import { element } from "../shared/dom.js";
import { Marks } from "../shared/marks.js";
import { orders, reduce, STARTING } from "../shared/protocol.js";
import { pageDetails } from "./details.js";
import { Popup } from "./popup.js";
import { readSelection } from "./selection.js";

/** @import {OnAnswer} from "../shared/context.js" */
/** @import {Details, Message, Order} from "../shared/protocol.js" */

const SETUP_ERRORS = ["not_paired", "not_running", "port_taken"];

/** @type {Overlay | undefined} */
let current;

/**
 * Check what is highlighted, in place of any check that is showing.
 *
 * @param {string} fallback
 * @param {string} css
 */
export function start(fallback, css) {
  const { text, locate, range } = readSelection(fallback);
  if (text.trim() || !current?.host.isConnected) {
    current?.close();
    current = new Overlay(text, pageDetails(range), new Marks(locate), css);
  }
}

class Overlay {
  // Outside the body and behind a closed root: the article is untouched, and the page cannot read the cards.
  host = document.createElement("askance-overlay");
  #state = STARTING;
  #listening = new AbortController();
  /** @type {chrome.runtime.Port | undefined} */
  #port;
  #status = element("p", { className: "status", role: "status" });
  #setUp = element("button", { onclick: () => chrome.runtime.sendMessage("open-options") }, "Set up");

  /**
   * @param {string} text
   * @param {Details} details
   * @param {Marks} marks
   * @param {string} css
   */
  constructor(text, details, marks, css) {
    const order = orders.check(text, details);
    /** @type {OnAnswer} */
    const onAnswer = (key, answer, gap) => this.#send(orders.answer(order.id, key, answer, gap));
    this.marks = marks;
    this.cards = new CardList(onAnswer);
    this.popup = new Popup(marks, onAnswer, this.#listening.signal);
    this.stop = element("button", { onclick: () => this.#send(orders.cancel(order.id)) }, "Stop");
    const close = element("button", { onclick: () => this.close() }, "Close");
    const fold = element("button", { ariaExpanded: "true" }, "Fold");
    fold.onclick = () => {
      const folded = this.cards.element.toggleAttribute("hidden");
      Object.assign(fold, { ariaExpanded: String(!folded), textContent: folded ? "Unfold" : "Fold" });
    };
    const buttons = [this.#setUp, this.stop, fold, close];
    const header = element("header", {}, element("h2", {}, "Askance"), ...buttons, this.#status);
    const root = this.host.attachShadow({ mode: "closed" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    root.adoptedStyleSheets = [sheet];
    root.append(
      element("aside", { className: "surface panel", ariaLabel: "Askance", lang: "en" }, header, this.cards.element),
      this.popup.element,
    );
    // Typing an answer must not set off the page's own keyboard shortcuts.
    for (const type of ["keydown", "keyup", "keypress"]) root.addEventListener(type, (event) => event.stopPropagation());
    document.documentElement.append(this.host);
    if (text.trim()) {
      this.#receive({ type: "status", text: STARTING.status });
      this.#send(order);
    } else {
      this.#receive({ type: "error", code: "bad_input", text: "Highlight some text first, then try again." });
    }
  }

  close() {
    this.#port?.disconnect();
    this.#listening.abort();
    this.marks.show([]);
    this.host.remove();
  }

  /** @param {Order} order */
  #send(order) {
    // The browser ends an idle background, and its ports with it. Connecting again wakes it.
    if (!this.#port) {
      this.#port = chrome.runtime.connect();
      this.#port.onMessage.addListener((message) => this.#receive(message));
      this.#port.onDisconnect.addListener(() => {
        this.#port = undefined;
        if (this.#state.busy) this.#receive({ type: "error", code: "lost", text: "The check was interrupted." });
      });
    }
    this.#port.postMessage(order);
  }

  /** @param {Message} message */
  #receive(message) {
    const { claims, status, busy, error } = (this.#state = reduce(this.#state, message));
    this.#status.textContent = status;
    this.#status.classList.toggle("error", error !== null);
    this.#setUp.hidden = !SETUP_ERRORS.includes(error ?? "");
    this.stop.hidden = !busy;
    this.marks.show(claims);
    this.cards.show(claims);
    this.popup.refresh(claims);
  }
}
