/** Carries an overlay's or a panel's orders to Askance, and the replies back. Only this side holds the token. */

import { savedServer, standing } from "./server.js";
import { Conversation } from "./shared/conversation.js";

/** @import {Order} from "./shared/protocol.js" */

// The browser ends a background after 30 s without an extension call, however busy its socket is.
const KEEP_ALIVE_MS = 20_000;

/** @param {chrome.runtime.Port} port */
export function relay(port) {
  const isPrivate = port.sender?.tab?.incognito || port.name === "private";
  const conversation = new Conversation(locate, (message) => port.postMessage(message));
  const timer = setInterval(() => conversation.busy && chrome.runtime.getPlatformInfo(), KEEP_ALIVE_MS);
  port.onMessage.addListener(async (/** @type {Order} */ order) => {
    if (order.type !== "restore") conversation.send(isPrivate ? { ...order, private: true } : order);
    // A page is told only of its own checks, whatever address it names.
    else if (!isPrivate && sameOrigin(order.url, port.sender?.url)) conversation.send(order);
    else port.postMessage({ type: "saved", id: order.id, checks: [] });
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

/**
 * @param {string} one
 * @param {string | undefined} other
 */
function sameOrigin(one, other) {
  return other !== undefined && URL.parse(one)?.origin === URL.parse(other)?.origin;
}
