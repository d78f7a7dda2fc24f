/** The browser's side panel. It mirrors the active tab's overlay, and runs the checks of a tab that can have none. */

import { grant } from "./consent.js";
import { byId, coalesced, onReturn } from "./shared/dom.js";
import { keepDraftsInTab } from "./shared/drafts.js";
import { Errands } from "./shared/errands.js";
import { Line } from "./shared/line.js";
import { Panel } from "./shared/panel.js";
import { orders } from "./shared/protocol.js";
import { Reading } from "./shared/reading.js";
import { handKey } from "./side.js";

/** @import {PanelView} from "./shared/panel.js" */
/** @import {Action} from "./shared/reading.js" */
/** @import {Handed} from "./side.js" */

const IDLE = "Highlight text, then press Askance’s toolbar button or right-click it. In a PDF, right-click it.";
const CLOSED = "This page takes no marks. Right-click highlighted text and choose “Check with Askance”, or paste it below.";

// In a window of its own, the panel serves the window that it was opened for.
const asked = new URLSearchParams(location.search).get("window");
const { id: windowId, incognito } = await (asked ? chrome.windows.get(Number(asked)) : chrome.windows.getCurrent());

const draw = coalesced(() => {
  const own = readings.get(tabId)?.view() ?? [];
  const idle = own.length ? "" : closed.has(tabId) ? CLOSED : IDLE;
  const view = mirrored ?? { groups: [], notice: `${idle} ${incognito ? "Private window: nothing is saved." : ""}`.trim(), restorable: 0, canCheckPage: false };
  panel.show({ ...view, notice: errands.notice || view.notice, held: errands.held, groups: [...own, ...view.groups] });
});
const panel = new Panel({ act, home: (await chrome.runtime.sendMessage({ server: {} })).home });
const line = new Line((message) => {
  errands.receive(message);
  readings.forEach((reading) => reading.receive(message));
  draw();
}, incognito);
const errands = new Errands((order) => line.send(order), incognito);
/** @type {Map<number | undefined, Reading>} By tab. */
const readings = new Map();
const closed = new Set();
/** @type {number | undefined} */
let tabId;
/** @type {chrome.runtime.Port | undefined} */
let mirror;
/** @type {PanelView | undefined} */
let mirrored;

/** @param {Action} action */
async function act(action) {
  const own = readings.get(tabId);
  if (action.type === "set-up") chrome.runtime.openOptionsPage();
  else if (action.type === "release") line.send(orders.release(action.at));
  else if ("id" in action && own?.checks.has(action.id)) own.act(action);
  else if (mirror && tabId !== undefined) {
    // The overlay sends the order, and the background cannot see a click in this panel.
    if (["check-page", "again", "reword", "answer", "retry", "consent", "hold", "add", "look-up", "supply"].includes(action.type)) await grant(tabId);
    mirror.postMessage(action);
  }
}

/**
 * @param {Omit<Handed, "command">} handed
 * @param {string} label
 */
function check({ text, title, url }, label) {
  const reading = readings.get(tabId) ?? new Reading((order) => line.send(order), draw);
  readings.set(tabId, reading);
  reading.start(text, { title, url: shortened(url), unmarked: true }, label);
  errands.notice = "";
}

/** @param {string | undefined} url */
function shortened(url) {
  return url?.startsWith("data:") ? undefined : url?.slice(0, 2000);
}

async function follow() {
  const [tab] = await chrome.tabs.query({ active: true, windowId });
  mirror?.disconnect();
  [tabId, mirrored] = [tab?.id, undefined];
  errands.notice = "";
  line.open();
  const port = (mirror = tabId === undefined ? undefined : chrome.tabs.connect(tabId, { frameId: 0 }));
  port?.onMessage.addListener((view) => {
    mirrored = view;
    draw();
  });
  port?.onDisconnect.addListener(() => {
    // Reading the error says that a tab with no overlay was expected.
    void chrome.runtime.lastError;
    if (mirror === port) [mirror, mirrored] = [undefined, undefined];
    draw();
  });
  draw();
}

/** Under a lock, so that the text is checked once though loading and the storage's event both lead here. */
function takeHanded() {
  const key = handKey(windowId);
  return navigator.locks.request(key, async () => {
    const handed = /** @type {Handed | undefined} */ ((await chrome.storage.session.get(key))[key]);
    if (!handed) return;
    await chrome.storage.session.remove(key);
    await follow();
    closed.add(tabId);
    const { command, text, title, url } = handed;
    if (command === "hold" || command === "add") errands.run(command, { text, title, url: shortened(url) }, true);
    else if (text.trim()) check(handed, title || "Highlighted text");
    draw();
  });
}

keepDraftsInTab();
onReturn(() => readings.get(tabId)?.refresh());
byId("panel", HTMLElement).append(panel.element);
byId("paste", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  check({ text: byId("text", HTMLTextAreaElement).value }, "Pasted text");
  scrollTo(0, 0);
};
chrome.tabs.onActivated.addListener((active) => active.windowId === windowId && follow());
chrome.storage.session.onChanged.addListener(takeHanded);
chrome.runtime.onMessage.addListener((message, sender, reply) => {
  if (message === "overlay-started" && sender.tab?.id === tabId) follow();
  const [owner, reading] = [...readings].find(([, each]) => each.checks.has(message?.supply)) ?? [];
  if (reading && !sender.tab) {
    reading.act({ type: "supply", id: message.supply });
    if (owner !== undefined) chrome.tabs.update(owner, { active: true }).catch(() => {});
    reply(true);
  }
  if (message?.panelOf === windowId) reply(true);
});
await follow();
await takeHanded();
