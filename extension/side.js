/** The background's side of the side panel: opening it, and handing it text from a page that takes no overlay. */

/** @typedef {{command: string, text: string, title?: string, url?: string}} Handed */

const FLOATING = { width: 420, height: 720 };

/**
 * Outside a gesture the browser refuses, and the panel gets a small window of its own.
 *
 * @param {chrome.tabs.Tab | undefined} tab
 */
export async function openPanel(tab) {
  const known = tab && tab.windowId >= 0 ? tab.windowId : undefined;
  // Firefox has the one, and Chromium the other.
  const { sidebarAction, sidePanel } = /** @type {typeof chrome & {sidebarAction?: {open: () => Promise<void>}}} */ (chrome);
  try {
    await (sidebarAction ? sidebarAction.open() : sidePanel.open({ windowId: known ?? chrome.windows.WINDOW_ID_CURRENT }));
  } catch {
    const windowId = await windowOf(tab);
    const shown = await chrome.runtime.sendMessage({ panelOf: windowId }).catch(() => false);
    if (!shown) await chrome.windows.create({ url: `panel.html?window=${windowId}`, type: "popup", ...FLOATING });
  }
}

/**
 * Through session storage, which is in memory alone and is there whenever the panel has loaded.
 *
 * @param {chrome.tabs.Tab | undefined} tab
 * @param {Handed} handed
 */
export async function handOver(tab, handed) {
  await chrome.storage.session.set({ [handKey(await windowOf(tab))]: handed });
}

/** @param {number | undefined} windowId */
export function handKey(windowId) {
  return `handed-${windowId}`;
}

/** @param {chrome.tabs.Tab | undefined} tab A PDF viewer's menu can name no tab. */
async function windowOf(tab) {
  return tab && tab.windowId >= 0 ? tab.windowId : (await chrome.windows.getLastFocused()).id;
}
