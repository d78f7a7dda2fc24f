/** Handing a tab's text to Askance, as a source for the next checks or for the library. */

import { orders } from "./protocol.js";

/** @import {Message, Order, Source} from "./protocol.js" */

export class Errands {
  notice = "";
  /** @type {string[]} The titles of the tabs that checks are held to. */
  held = [];
  #latest = "";

  /**
   * @param {(order: Order) => void} send
   * @param {boolean} isPrivate
   */
  constructor(send, isPrivate) {
    this.send = send;
    this.isPrivate = isPrivate;
  }

  /**
   * @param {"hold" | "add"} type
   * @param {Source} source
   * @param {boolean} isSelection
   */
  run(type, source, isSelection) {
    if (!source.text.trim()) this.notice = "No text was found here. Highlight the text, and choose this again from its right-click menu.";
    else if (type === "add" && this.isPrivate) this.notice = "Nothing from a private window is added to your library.";
    else {
      const order = orders.handOver(type, source, isSelection);
      [this.#latest, this.notice] = [order.id, "Reading…"];
      this.send(order);
    }
  }

  /** @param {Message} message */
  receive(message) {
    if (message.type === "held") this.held = message.titles;
    else if (message.id !== this.#latest) return;
    if (message.type === "done") this.notice = message.notice ?? "";
    if (message.type === "error") this.notice = message.text;
  }
}
