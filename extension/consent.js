/**
 * Whether the reader asked for what a content script sends. Text that is checked brings back quotes from the library,
 * so a script must not be able to send any by itself.
 */

/** @typedef {{site: string | undefined, until: number, clicks: number}} Consent */

// For the one order that a gesture leads to. A busy page can take long to load the overlay.
const GESTURE_MS = 30_000;
// The browser cannot vouch for a click inside a page, so each gesture allows only this many.
const CLICKS = 30;

/**
 * The reader used the shortcut, a menu, the toolbar button or the side panel, which no page can fake.
 *
 * @param {number} tabId
 * @param {string} [url] The tab's, without which the consent stays on the site that it was given for.
 */
export function grant(tabId, url) {
  return change(tabId, (consent) => ({ site: siteOf(url) ?? consent?.site, until: Date.now() + GESTURE_MS, clicks: CLICKS }));
}

/** @param {number} tabId The gesture led to no check. */
export function lapse(tabId) {
  return change(tabId, (consent) => consent && { ...consent, until: 0 });
}

/**
 * @param {number} tabId
 * @param {string | undefined} site
 */
export async function isOpenedOn(tabId, site) {
  return site !== undefined && (await read(tabId))?.site === site;
}

/**
 * Use up the consent for one order: the gesture's own, or else a click just now in the tab that is in front.
 *
 * @param {number} tabId
 */
export function spend(tabId) {
  return change(tabId, async (consent) => {
    if (consent && Date.now() < consent.until) return { ...consent, until: 0 };
    return consent?.clicks && (await wasJustUsed(tabId)) ? { ...consent, clicks: consent.clicks - 1 } : undefined;
  });
}

/** @param {number} tabId */
export function forget(tabId) {
  return chrome.storage.session.remove(key(tabId));
}

/**
 * Each local file is a site of its own.
 *
 * @param {string | undefined} url
 */
export function siteOf(url) {
  const parsed = URL.parse(url ?? "");
  return parsed?.protocol.startsWith("http") ? parsed.origin : parsed?.href.replace(/[?#].*/, "");
}

/** @param {number} tabId */
async function wasJustUsed(tabId) {
  if (!(await chrome.tabs.get(tabId)).active) return false;
  const asked = chrome.scripting.executeScript({ target: { tabId }, injectImmediately: true, func: () => navigator.userActivation.isActive });
  return asked.then(([{ result }]) => result === true, () => false);
}

/**
 * Session storage outlasts the background, is closed to content scripts, and is never on disk.
 *
 * @param {number} tabId
 * @param {(consent: Consent | undefined) => Consent | undefined | Promise<Consent | undefined>} next
 * @returns {Promise<boolean>} Whether `next` gave one.
 */
async function change(tabId, next) {
  return await navigator.locks.request(key(tabId), async () => {
    const consent = await next(await read(tabId));
    if (consent) await chrome.storage.session.set({ [key(tabId)]: consent });
    return Boolean(consent);
  });
}

/** @param {number} tabId */
async function read(tabId) {
  return /** @type {Consent | undefined} */ ((await chrome.storage.session.get(key(tabId)))[key(tabId)]);
}

/** @param {number} tabId */
function key(tabId) {
  return `consent ${tabId}`;
}
