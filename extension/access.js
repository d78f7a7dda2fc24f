/** Which checks a content script may reach: those made or restored on its own site. Knowing an id is not enough. */

/** @import {Message, Order} from "./shared/protocol.js" */

/** @param {chrome.runtime.MessageSender | undefined} sender The browser fills this in, so a script cannot lie in it. */
export function isOurPage(sender) {
  return sender?.url?.startsWith(chrome.runtime.getURL("")) ?? false;
}

export class Access {
  /** @type {Set<string>} */
  #granted = new Set();

  /** @param {chrome.runtime.MessageSender | undefined} sender */
  constructor(sender) {
    this.isTrusted = isOurPage(sender);
    this.site = siteOf(sender?.url);
  }

  /** @param {Order} order */
  async allows(order) {
    if (this.isTrusted || order.type === "check" || order.type === "cancel") return true;
    if (order.type === "restore") return this.site !== undefined && siteOf(order.url) === this.site;
    const id = order.type === "recheck" ? order.of : order.id;
    return this.#granted.has(id) || Boolean((await chrome.storage.session.get(this.#key(id)))[this.#key(id)]);
  }

  /**
   * Only Askance's reply grants a check, since it refuses a new one under an id that it has.
   *
   * @param {Message} message
   */
  learn(message) {
    const shown = message.type === "saved" ? message.checks : message.type === "claims" ? [message] : [];
    for (const { id } of shown.filter(({ id }) => !this.#granted.has(id))) {
      this.#granted.add(id);
      // Session storage outlasts the background, is closed to content scripts, and is never on disk.
      chrome.storage.session.set({ [this.#key(id)]: true }).catch(() => {});
    }
  }

  /** @param {string} id */
  #key(id) {
    return `check ${id} ${this.site}`;
  }
}

/**
 * Each local file is a site of its own.
 *
 * @param {string | undefined} url
 */
function siteOf(url) {
  const parsed = URL.parse(url ?? "");
  return parsed?.protocol.startsWith("http") ? parsed.origin : parsed?.href.replace(/[?#].*/, "");
}
