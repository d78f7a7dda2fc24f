/** The tabs that the reader chose to check against. Their text stays in session storage, which is never on disk. */

import { grant } from "./consent.js";
import { MAX_SOURCE_TEXT } from "./shared/protocol.js";

/** @import {Source} from "./shared/protocol.js" */
/** @typedef {{id: string, tabId?: number, at: number, alias?: string}} Latest `alias` is a cited page that the reader went to fetch. */

// A source that is chosen later than this is taken to be for the next check, and not for the last.
const RECENT_MS = 15 * 60_000;
const MAX_HELD = 20;

export class Held {
  /** @param {boolean} isPrivate A private window's sources never reach a check that is saved. */
  constructor(isPrivate) {
    this.key = `held ${isPrivate}`;
    this.latestKey = `latest ${isPrivate}`;
  }

  /** @returns {Promise<Source[]>} Oldest first. */
  async sources() {
    return /** @type {Source[] | undefined} */ ((await chrome.storage.session.get(this.key))[this.key]) ?? [];
  }

  /** @param {Omit<Latest, "at">} check The one that the next source is for. */
  remember(check) {
    return chrome.storage.session.set({ [this.latestKey]: { ...check, at: Date.now() } });
  }

  /**
   * Keep the source, and take the reader back to their latest check, which is run again with it.
   *
   * @param {Source} source
   * @param {number | undefined} from Its tab.
   * @returns {Promise<string>} What to tell the reader.
   */
  async hold(source, from) {
    const stored = /** @type {Latest | undefined} */ ((await chrome.storage.session.get(this.latestKey))[this.latestKey]);
    const latest = stored && Date.now() - stored.at < RECENT_MS && (from === undefined || stored.tabId !== from) ? stored : undefined;
    const kept = [...(await this.sources()).filter(({ url }) => !url || url !== source.url), { ...source, alias: latest?.alias }].slice(-MAX_HELD);
    while (kept.length > 1 && kept.flatMap(Object.values).join("").length > MAX_SOURCE_TEXT) kept.shift();
    await chrome.storage.session.set({ [this.key]: kept });
    if (latest) await this.remember({ ...latest, alias: undefined });
    const isSupplied = latest && (await supply(latest));
    return isSupplied ? "Your last check is being run again with this as a source." : "This is now a source. Check some text on another page, and it is held to this too.";
  }

  /** @param {number} at */
  async release(at) {
    await chrome.storage.session.set({ [this.key]: (await this.sources()).toSpliced(at, 1) });
  }
}

/** @param {Latest} latest */
async function supply({ id, tabId }) {
  if (tabId === undefined) return chrome.runtime.sendMessage({ supply: id }).catch(() => false);
  await grant(tabId);
  if (!(await chrome.tabs.sendMessage(tabId, { supply: id }, { frameId: 0 }).catch(() => false))) return false;
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
  return true;
}
