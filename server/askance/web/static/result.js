/** The check on show in the local page. */

import { CardList } from "/shared/card.js";
import { Conversation } from "/shared/conversation.js";
import { byId } from "/shared/dom.js";
import { Marks } from "/shared/marks.js";
import { orders, reduce, STARTING } from "/shared/protocol.js";

/** @import {Message, Order} from "/shared/protocol.js" */

export const NOT_RUNNING = "Askance is not running. Start it with “askance serve”.";

/** @type {Conversation | undefined} */
let conversation;

/**
 * @param {Order} order A new check, or the resuming of one in the history.
 * @param {string} key
 */
export function follow(order, key) {
  const [result, marked, status, stop] = ["result", "marked", "status", "stop"].map((id) => byId(id, HTMLElement));
  const text = new Text();
  const marks = new Marks((start, end) => {
    const range = new Range();
    range.setStart(text, start);
    range.setEnd(text, end);
    return [range];
  });
  const cards = new CardList((claim, answer, gap) => conversation?.send(orders.answer(order.id, claim, answer, gap)));
  let state = STARTING;

  /** @param {Message} message */
  function receive(message) {
    state = reduce(state, message);
    status.textContent = state.status;
    status.classList.toggle("error", state.error !== null);
    stop.hidden = !state.busy;
    result.hidden = !state.claims.length;
    if (text.data !== state.text) text.data = state.text;
    marks.show(state.claims);
    cards.show(state.claims);
  }

  marked.replaceChildren(text);
  result.replaceChildren(marked, cards.element);
  stop.onclick = () => conversation?.send(orders.cancel(order.id));
  receive({ type: "status", text: STARTING.status });
  conversation?.close();
  conversation = new Conversation({ host: location.host, token: key }, receive, async () => ({
    type: "error",
    code: "not_running",
    text: NOT_RUNNING,
  }));
  conversation.send(order);
}
