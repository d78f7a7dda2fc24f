/** Carries an overlay's or a panel's orders to Askance, and the replies back. Only this side holds the token. */

import { Access } from "./access.js";
import { standing } from "./server.js";
import { Conversation } from "./shared/conversation.js";
import { savedServer } from "./vault.js";

/** @import {Order} from "./shared/protocol.js" */

// The browser ends a background after 30 s without an extension call, however busy its socket is.
const KEEP_ALIVE_MS = 20_000;
const UNKNOWN = { code: "unknown_check", text: "Askance no longer has this check; check the text again." };

/** @param {chrome.runtime.Port} port */
export function relay(port) {
  const isPrivate = port.sender?.tab?.incognito || port.name === "private";
  const access = new Access(port.sender);
  const conversation = new Conversation(locate, (message) => {
    access.learn(message);
    port.postMessage(message);
  });
  const timer = setInterval(() => conversation.busy && chrome.runtime.getPlatformInfo(), KEEP_ALIVE_MS);

  /** @param {Order} order */
  async function pass(order) {
    const isAllowed = (await access.allows(order)) && !(isPrivate && order.type === "restore");
    if (isAllowed) conversation.send(isPrivate ? { ...order, private: true } : order);
    else if (order.type === "restore") port.postMessage({ type: "saved", id: order.id, checks: [] });
    else port.postMessage({ type: "error", id: order.id, ...UNKNOWN });
  }

  // In turn, so that a cancel cannot overtake its check.
  let turn = Promise.resolve();
  port.onMessage.addListener((order) => {
    turn = turn.then(() => pass(order)).catch(() => {});
  });
  port.onDisconnect.addListener(() => {
    clearInterval(timer);
    conversation.close();
  });
}

/** Asked before each socket, since an older Askance would ignore "private" and save the check. */
async function locate() {
  const server = await savedServer();
  const { state, text } = await standing(server);
  return state === "paired" ? server : { code: state, text };
}
