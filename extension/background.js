/** Turns the reader's gestures into an overlay in the tab, or where the tab is closed to us into the side panel. */

import { isOurPage } from "./access.js";
import { forget, grant, lapse, siteOf } from "./consent.js";
import { relay } from "./relay.js";
import { standing } from "./server.js";
import { handOver, openPanel } from "./side.js";
import { draftsOf, forgetDrafts, keepDrafts } from "./typed.js";
import { savedServer } from "./vault.js";

/** @import {Wish} from "./content/overlay.js" */

const GRANT_PAUSES_MS = [100, 300, 800];
/** @type {chrome.contextMenus.CreateProperties[]} An item's id is its command, up to any colon. */
const MENU = [
  { id: "check", title: "Check with Askance", contexts: ["selection"] },
  { id: "citations:selection", title: "Check its citations", contexts: ["selection"] },
  { id: "hold:selection", title: "Check against this selection", contexts: ["selection"] },
  { id: "add:selection", title: "Add this selection to my library", contexts: ["selection"] },
  { id: "check-page", title: "Check this page", contexts: ["page", "action"] },
  { id: "citations", title: "Check this page’s citations", contexts: ["page", "action"] },
  { id: "hold", title: "Check against this page", contexts: ["page", "action"] },
  { id: "add", title: "Add this page to my library", contexts: ["page", "action"] },
  { id: "side-panel", title: "Open the side panel", contexts: ["action"] },
];
const SHEETS = { overlay: ["shared/card.css", "shared/panel.css", "content/overlay.css"], marks: ["shared/marks.css"] };

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  await chrome.contextMenus.removeAll();
  for (const item of MENU) chrome.contextMenus.create(item);
  if (reason === "install") await chrome.runtime.openOptionsPage();
  await savedServer();
});

chrome.action.onClicked.addListener((tab) => obey("check", tab));
chrome.commands.onCommand.addListener((command, tab) => obey(command, tab));
chrome.contextMenus.onClicked.addListener((click, tab) => obey(String(click.menuItemId).split(":")[0], tab, click));
chrome.runtime.onConnect.addListener(relay);
chrome.tabs.onRemoved.addListener((tabId) => {
  forget(tabId);
  forgetDrafts(tabId);
});
chrome.runtime.onMessage.addListener((message, sender, reply) => {
  if (message?.drafts && sender.tab?.id !== undefined) keepDrafts(sender.tab.id, siteOf(sender.url), message.drafts);
  if (message === "open-options") chrome.runtime.openOptionsPage();
  if (message === "open-panel") openPanel(sender.tab);
  if (!message?.server || !isOurPage(sender)) return false;
  describe(message.server).then(reply);
  return true;
});

/**
 * For the options and the side panel, which in a private window would find a vault of their own.
 *
 * @param {{port?: number, pairing?: "look" | "ask"}} wish
 */
async function describe({ port, pairing }) {
  const server = await savedServer(port);
  return { port: server.port, home: `http://${server.host}/`, ...(pairing && (await standing(server, pairing === "ask"))) };
}

/**
 * A side panel opens only during the gesture, so nothing is awaited before it.
 *
 * @param {string} command
 * @param {chrome.tabs.Tab | undefined} tab
 * @param {chrome.contextMenus.OnClickData} [click]
 */
function obey(command, tab, click) {
  const text = click?.selectionText ?? "";
  const aside = () => {
    openPanel(tab);
    return handOver(tab, { command, text, title: tab?.title, url: tab?.url ?? click?.pageUrl });
  };
  if (command === "side-panel") openPanel(tab);
  else if (tab?.id === undefined || tab.id < 0 || isClosed(tab.url, click?.frameUrl)) aside();
  else inject(tab.id, tab.url, { command: /** @type {Wish["command"]} */ (command), text, isPrivate: tab.incognito }).catch(aside);
}

/**
 * The browser's own pages, and its PDF viewer, which has no text nodes to mark.
 *
 * @param {string | undefined} url
 * @param {string | undefined} frameUrl
 */
function isClosed(url, frameUrl) {
  return (url !== undefined && !/^(https?|file):(?![^?#]*\.pdf([?#]|$))/i.test(url)) || /^(chrome-extension|resource):/.test(frameUrl ?? "");
}

/**
 * @param {number} tabId
 * @param {string | undefined} url
 * @param {Omit<Wish, "css" | "marksCss" | "home" | "drafts">} wish
 */
async function inject(tabId, url, wish) {
  const [css, marksCss] = await Promise.all([SHEETS.overlay, SHEETS.marks].map(joined));
  const drafts = await draftsOf(tabId, siteOf(url));
  const args = /** @type {[Wish]} */ ([{ ...wish, css, marksCss, drafts, home: `http://${(await savedServer()).host}/` }]);
  const target = { tabId };
  // Without `injectImmediately` the browser waits for the page to load, and some advertisements never do.
  const [{ result }] = await whenGranted(async () => {
    await grant(tabId, url ?? (await chrome.tabs.get(tabId)).url);
    return chrome.scripting.executeScript({ target, injectImmediately: true, func: startOverlay, args });
  });
  if (!result?.checking) await lapse(tabId);
  if (!result) throw new Error("The page would not take the overlay.");
  await chrome.scripting.insertCSS({ target, files: SHEETS.marks });
}

/** @param {string[]} paths */
async function joined(paths) {
  return (await Promise.all(paths.map(async (path) => (await fetch(path)).text()))).join("\n");
}

/**
 * On a busy machine a script can reach the page before the activeTab grant does, and is refused.
 *
 * @template Result
 * @param {() => Promise<Result>} run
 */
async function whenGranted(run) {
  for (const pause of GRANT_PAUSES_MS) {
    try {
      return await run();
    } catch {
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
  return run();
}

/**
 * Runs in the page. An injected script cannot be a module, but can import one.
 *
 * @param {Wish} wish
 */
async function startOverlay(wish) {
  if (!/html/.test(document.contentType) && !document.contentType.startsWith("text/")) return null;
  const overlay = await import(chrome.runtime.getURL("content/overlay.js"));
  return { checking: overlay.start(wish) };
}
