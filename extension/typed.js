/** The overlay's drafts, kept for each tab and site in session storage, which no page can read and is never on disk. */

/** @import {Drafts} from "./shared/drafts.js" */

/**
 * @param {number} tabId
 * @param {string | undefined} site
 */
export async function draftsOf(tabId, site) {
  return /** @type {Drafts | undefined} */ ((await chrome.storage.session.get(key(tabId, site)))[key(tabId, site)]) ?? {};
}

/**
 * @param {number} tabId
 * @param {string | undefined} site
 * @param {Drafts} drafts
 */
export function keepDrafts(tabId, site, drafts) {
  return chrome.storage.session.set({ [key(tabId, site)]: drafts });
}

/** @param {number} tabId */
export async function forgetDrafts(tabId) {
  const keys = Object.keys(await chrome.storage.session.get(null));
  await chrome.storage.session.remove(keys.filter((each) => each.startsWith(key(tabId, ""))));
}

/**
 * @param {number} tabId
 * @param {string | undefined} site
 */
function key(tabId, site) {
  return `drafts ${tabId} ${site}`;
}
