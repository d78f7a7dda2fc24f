/** The socket to Askance. It opens when there is something to send, and resumes the running checks if it drops. */

import { MAX_TEXT, orders } from "./protocol.js";

/** @import {Message, Order} from "./protocol.js" */
/** @typedef {{code: string, text: string}} Problem */

const RETRIES = 3;
const RETRY_MS = 700;
const LOST = { code: "lost", text: "The connection to Askance was lost." };

export class Conversation {
  /** @type {WebSocket | null} */
  #socket = null;
  #opening = false;
  /** @type {Order[]} */
  #unsent = [];
  /** @type {Set<string>} The ids that a last message is still to come for. */
  #waiting = new Set();
  #retriesLeft = 0;
  #closed = false;

  /**
   * @param {() => Promise<{host: string, token: string} | Problem>} locate Where Askance is, or why it cannot be reached,
   *   which a socket does not tell.
   * @param {(message: Message) => void} deliver
   */
  constructor(locate, deliver) {
    this.locate = locate;
    this.deliver = deliver;
  }

  get busy() {
    return this.#waiting.size > 0;
  }

  /** @param {Order} order */
  send(order) {
    if (order.type === "await-source") return;
    if (order.type === "check" && [...order.text].length > MAX_TEXT) {
      const text = `The text is longer than the limit of ${MAX_TEXT.toLocaleString("en")} characters; check it in parts.`;
      this.deliver({ type: "error", id: order.id, code: "bad_input", text });
      return;
    }
    if (order.type !== "cancel") this.#waiting.add(order.id);
    this.#unsent.push(order);
    if (this.#socket?.readyState === WebSocket.OPEN) this.#flush();
    else this.#open();
  }

  /** What waits to be sent still is. Without `cancel`, the checks that run go on. */
  close({ cancel = false } = {}) {
    if (cancel) this.#unsent.push(...[...this.#waiting].map((id) => orders.cancel(id)));
    this.#closed = true;
    this.#waiting.clear();
    if (this.#socket?.readyState === WebSocket.OPEN) this.#flush();
  }

  #flush() {
    for (const order of this.#unsent.splice(0)) this.#socket?.send(JSON.stringify(order));
    if (this.#closed) this.#socket?.close();
  }

  async #open() {
    if (this.#opening || this.#socket || this.#closed) return;
    this.#opening = true;
    const found = await this.locate();
    this.#opening = false;
    if ("code" in found) return this.#retry(found);
    const socket = (this.#socket = new WebSocket(`ws://${found.host}/socket`, ["askance", `token.${found.token}`]));
    socket.onopen = () => this.#flush();
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => {
      this.#socket = null;
      const unheard = [...this.#waiting].filter((id) => !this.#unsent.some((order) => order.id === id));
      this.#unsent.push(...unheard.map(orders.resume));
      this.#retry(LOST);
    };
  }

  /** @param {Message} message */
  #receive(message) {
    if (this.#closed) return;
    this.#retriesLeft = RETRIES;
    // A message that could not be read at all is refused with no id.
    if (message.type === "error" && !message.id) return this.#fail(message);
    if (["done", "error", "saved"].includes(message.type)) this.#waiting.delete(message.id);
    else this.#waiting.add(message.id);
    this.deliver(message);
  }

  /** @param {Problem} problem */
  #retry(problem) {
    if (this.busy && this.#retriesLeft-- > 0) setTimeout(() => this.#open(), RETRY_MS);
    else this.#fail(problem);
  }

  /** @param {Problem} problem */
  #fail({ code, text }) {
    const ids = [...this.#waiting];
    this.#unsent = [];
    this.#waiting.clear();
    for (const id of ids) this.deliver({ type: "error", id, code, text });
  }
}
