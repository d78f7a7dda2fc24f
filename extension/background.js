/** Starts a check in the tab that the reader acted on, and carries its messages. Only this side holds the token. */

import { savedServer, standing } from "./server.js";
import { Conversation } from "./shared/conversation.js";

// The browser ends a background after 30 s without an extension call, however busy its socket is.
const KEEP_ALIVE_MS = 20_000;
const GRANT_PAUSES_MS = [100, 300, 800];

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  await chrome.storage.local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" });
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({ id: "check", title: "Check with Askance", contexts: ["selection"] });
  if (reason === "install") await chrome.runtime.openOptionsPage();
});

chrome.action.onClicked.addListener((tab) => begin(tab, ""));
chrome.contextMenus.onClicked.addListener((click, tab) => begin(tab, click.selectionText ?? ""));

chrome.runtime.onMessage.addListener((message) => {
  if (message === "open-options") chrome.runtime.openOptionsPage();
});

chrome.runtime.onConnect.addListener((port) => {
  const opening = savedServer().then((server) => {
    const conversation = new Conversation(server, (message) => port.postMessage(message), async () => {
      const { state, text } = await standing(server);
      return { type: "error", code: state, text: state === "paired" ? "The connection to Askance was lost." : text };
    });
    return { conversation, timer: setInterval(() => conversation.busy && chrome.runtime.getPlatformInfo(), KEEP_ALIVE_MS) };
  });
  port.onMessage.addListener(async (order) => (await opening).conversation.send(order));
  port.onDisconnect.addListener(async () => {
    const { conversation, timer } = await opening;
    clearInterval(timer);
    conversation.close();
  });
});

/**
 * @param {chrome.tabs.Tab | undefined} tab
 * @param {string} selectionText
 */
async function begin(tab, selectionText) {
  try {
    const tabId = tab?.id ?? chrome.tabs.TAB_ID_NONE;
    // Otherwise the browser waits for every frame to load, and some advertisements never do.
    const now = { injectImmediately: true };
    const everywhere = { tabId, allFrames: true };
    const frames = await whenGranted(() =>
      chrome.scripting.executeScript({ ...now, target: everywhere, func: holdsSelection }),
    );
    const target = { tabId, frameIds: [frames.find((frame) => frame.result)?.frameId ?? 0] };
    const sheets = ["shared/card.css", "content/overlay.css"].map(async (path) => (await fetch(path)).text());
    const css = (await Promise.all(sheets)).join("\n");
    await chrome.scripting.insertCSS({ target, files: ["shared/marks.css"] });
    await chrome.scripting.executeScript({ ...now, target, func: startOverlay, args: [selectionText, css] });
  } catch {
    await chrome.tabs.create({ url: "options.html#closed-page" });
  }
}

/**
 * On a busy machine a script can reach the page before the activeTab grant does, and is refused.
 *
 * @template Result
 * @param {() => Promise<Result>} inject
 */
async function whenGranted(inject) {
  for (const pause of GRANT_PAUSES_MS) {
    try {
      return await inject();
    } catch {
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
  return inject();
}

/** Runs in each frame. A frame keeps its old selection when the focus moves into one of its own frames. */
function holdsSelection() {
  const inChild = document.activeElement instanceof HTMLIFrameElement;
  const focused = window === top || window.frameElement?.ownerDocument.activeElement === window.frameElement;
  return !inChild && focused && String(getSelection()).trim() !== "";
}

/**
 * Runs in the frame. An injected script cannot be a module, but can import one.
 *
 * @param {string} selectionText
 * @param {string} css
 */
async function startOverlay(selectionText, css) {
  const overlay = await import(chrome.runtime.getURL("content/overlay.js"));
  overlay.start(selectionText, css);
}
