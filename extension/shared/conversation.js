/** One check's socket. It opens when there is something to send, and resumes the check if it drops. */

import { MAX_TEXT, orders } from "./protocol.js";

/** @import {Message, Order} from "./protocol.js" */

const RETRIES = 3;
const RETRY_MS = 700;

export class Conversation {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Order[]} */
  #unsent = [];
  #id = "";
  #retriesLeft = 0;
  #closed = false;
  busy = false;

  /**
   * @param {{host: string, token: string}} server
   * @param {(message: Message) => void} deliver
   * @param {() => Promise<Message>} diagnose Says why the socket cannot be opened, which the browser does not tell.
   */
  constructor(server, deliver, diagnose) {
    this.server = server;
    this.deliver = deliver;
    this.diagnose = diagnose;
  }

  /** @param {Order} order */
  send(order) {
    if (order.type === "check" && [...order.text].length > MAX_TEXT) {
      const text = `The text is longer than the limit of ${MAX_TEXT.toLocaleString("en")} characters; check it in parts.`;
      this.deliver({ type: "error", code: "bad_input", text });
      return;
    }
    this.#id = order.id;
    this.busy ||= order.type !== "cancel";
    if (this.#socket?.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify(order));
    } else {
      this.#unsent.push(order);
      this.#socket ??= this.#open();
    }
  }

  /** Stop the check if it still runs. */
  close() {
    if (this.busy && this.#socket?.readyState === WebSocket.OPEN) this.send(orders.cancel(this.#id));
    this.#closed = true;
    this.busy = false;
    this.#socket?.close();
  }

  #open() {
    const socket = new WebSocket(`ws://${this.server.host}/socket`, ["askance", `token.${this.server.token}`]);
    socket.onopen = () => this.#unsent.splice(0).forEach((order) => socket.send(JSON.stringify(order)));
    socket.onmessage = (event) => {
      /** @type {Message} */
      const message = JSON.parse(event.data);
      this.#retriesLeft = RETRIES;
      this.busy = message.type !== "done" && message.type !== "error";
      if (!this.#closed) this.deliver(message);
    };
    socket.onclose = async () => {
      this.#socket = null;
      if (!this.busy || this.#closed) return;
      if (this.#retriesLeft-- > 0) {
        setTimeout(() => this.#closed || this.send(orders.resume(this.#id)), RETRY_MS);
      } else {
        this.#unsent = [];
        this.busy = false;
        this.deliver(await this.diagnose());
      }
    };
    return socket;
  }
}
