/** Carries an overlay's or a panel's orders to Askance, and the replies back. Only this side holds the token. */

import { Access } from "./access.js";
import { standing } from "./server.js";
import { Conversation } from "./shared/conversation.js";
import { savedServer } from "./vault.js";

/** @import {Order} from "./shared/protocol.js" */

// The browser ends a background after 30 s without an extension call, however busy its socket is.
const KEEP_ALIVE_MS = 20_000;

/** @param {chrome.runtime.Port} port */
export function relay(port) {
  const isPrivate = port.sender?.tab?.incognito || port.name === "private";
  const access = new Access(port.sender);
  const conversation = new Conversation(locate, (message) => {
    access.learn(message);
    port.postMessage(access.own(message));
  });
  const timer = setInterval(() => conversation.busy && chrome.runtime.getPlatformInfo(), KEEP_ALIVE_MS);

  /** @param {Order} order */
  async function pass(order) {
    const refusal = await access.refusal(order);
    if (order.type === "restore" && (refusal || isPrivate)) port.postMessage({ type: "saved", id: order.id, checks: [] });
    else if (refusal) port.postMessage({ type: "error", id: order.id, ...refusal });
    else conversation.send(isPrivate ? { ...order, private: true } : order);
  }

  // In turn, so that a cancel cannot overtake its check.
  let turn = Promise.resolve();
  port.onMessage.addListener((order) => {
    turn = turn.then(() => pass(order)).catch(() => {});
  });
  port.onDisconnect.addListener(() => {
    clearInterval(timer);
    // Its checks go on, except private ones, which nobody could find again.
    turn.then(() => conversation.close({ cancel: isPrivate }));
  });
}

/** Asked before each socket, since an older Askance would ignore "private" and save the check. */
async function locate() {
  const server = await savedServer();
  const { state, text } = await standing(server);
  return state === "paired" ? server : { code: state, text };
}
