/** Carries an overlay's or a panel's orders to Askance, and the replies back. Only this side holds the token. */

import { Access } from "./access.js";
import { Held } from "./held.js";
import { standing } from "./server.js";
import { Conversation } from "./shared/conversation.js";
import { savedServer } from "./vault.js";

/** @import {Order} from "./shared/protocol.js" */

// The browser ends a background after 30 s without an extension call, however busy its socket is.
const KEEP_ALIVE_MS = 20_000;

/** @param {chrome.runtime.Port} port */
export function relay(port) {
  const isPrivate = port.sender?.tab?.incognito || port.name === "private";
  const [access, held] = [new Access(port.sender), new Held(isPrivate)];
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
    else if (order.type === "release") await held.release(order.at);
    else if (order.type === "await-source") await held.remember({ id: order.id, tabId: access.tabId, alias: order.alias });
    else if (order.type === "hold") port.postMessage({ type: "done", id: order.id, notice: order.sources && (await held.hold(order.sources[0], access.tabId)) });
    else if (order.type === "check" || order.type === "supply") {
      if (order.type === "check") await held.remember({ id: order.id, tabId: access.tabId });
      conversation.send({ ...order, sources: order.sources ?? (await held.sources()), ...(isPrivate && { private: true }) });
    } else if (order.type !== "add" || !isPrivate) conversation.send(isPrivate ? { ...order, private: true } : order);
  }

  /** @param {Record<string, unknown>} changes */
  async function showHeld(changes = { [held.key]: true }) {
    if (!(held.key in changes) || !(await access.isWelcome())) return;
    const titles = (await held.sources()).map(({ title, url }) => title || url || "Highlighted text");
    if (isOpen) port.postMessage({ type: "held", id: "", titles });
  }
  let isOpen = true;
  chrome.storage.session.onChanged.addListener(showHeld);
  showHeld();

  // In turn, so that a cancel cannot overtake its check.
  let turn = Promise.resolve();
  port.onMessage.addListener((order) => {
    turn = turn.then(() => pass(order)).catch(() => {});
  });
  port.onDisconnect.addListener(() => {
    isOpen = false;
    clearInterval(timer);
    chrome.storage.session.onChanged.removeListener(showHeld);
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
