/** An overlay's or a panel's line to the background, which the browser ends whenever it is idle. */

import { orders } from "./protocol.js";

/** @import {Message, Order} from "./protocol.js" */

const RECONNECTS = 3;
const RELOADED = "The extension was updated or turned off. Reload this page.";

export class Line {
  /** @type {chrome.runtime.Port | undefined} */
  #port;
  /** @type {Set<string>} */
  #waiting = new Set();
  #reconnectsLeft = RECONNECTS;

  /**
   * @param {(message: Message) => void} deliver
   * @param {boolean} isPrivate
   */
  constructor(deliver, isPrivate) {
    this.deliver = deliver;
    this.name = isPrivate ? "private" : "checks";
  }

  /** @param {Order} order */
  send(order) {
    try {
      (this.#port ??= this.#connect()).postMessage(order);
      if (!["cancel", "restore", "release", "await-source", "hold", "add"].includes(order.type)) this.#waiting.add(order.id);
    } catch {
      this.#port = undefined;
      this.deliver({ type: "error", id: order.id, code: "reloaded", text: RELOADED });
    }
  }

  /** The background says which tabs are held whenever a line opens. */
  open() {
    if (chrome.runtime.id) this.#port ??= this.#connect();
  }

  close() {
    this.#port?.disconnect();
  }

  #connect() {
    const port = chrome.runtime.connect({ name: this.name });
    port.onMessage.addListener((/** @type {Message} */ message) => {
      this.#reconnectsLeft = RECONNECTS;
      if (message.type === "done" || message.type === "error") this.#waiting.delete(message.id);
      this.deliver(message);
    });
    // Askance goes on with a check for a while, so connecting again both wakes the background and finds the check.
    port.onDisconnect.addListener(() => {
      this.#port = undefined;
      const ids = [...this.#waiting];
      const again = ids.length > 0 && this.#reconnectsLeft-- > 0;
      this.#waiting.clear();
      for (const id of ids) {
        if (again) this.send(orders.resume(id));
        else this.deliver({ type: "error", id, code: "lost", text: "The check was interrupted." });
      }
    });
    return port;
  }
}
