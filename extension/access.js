/** What a content script may send and hear: the checks that the reader made or restored on its own page. */

import { isOpenedOn, siteOf, spend } from "./consent.js";

/** @import {Problem} from "./shared/conversation.js" */
/** @import {Claim, Message, Order} from "./shared/protocol.js" */

const UNKNOWN = { code: "unknown_check", text: "Askance no longer has this check; check the text again." };
const UNASKED = { code: "unasked", text: "To show that this is you, press Askance’s toolbar button or shortcut, and try again." };

/** @param {chrome.runtime.MessageSender | undefined} sender The browser fills this in, so a script cannot lie in it. */
export function isOurPage(sender) {
  return sender?.url?.startsWith(chrome.runtime.getURL("")) ?? false;
}

export class Access {
  /** @type {Set<string>} */
  #granted = new Set();
  /** @type {Set<string>} Ids that it has sent a new check under. */
  #begun = new Set();

  /** @param {chrome.runtime.MessageSender | undefined} sender */
  constructor(sender) {
    this.isTrusted = isOurPage(sender);
    this.site = siteOf(sender?.url);
    this.tabId = sender?.frameId === 0 ? sender.tab?.id : undefined;
  }

  /**
   * @param {Order} order
   * @returns {Promise<Problem | null>}
   */
  async refusal(order) {
    const { tabId, site } = this;
    if (this.isTrusted || (order.type === "cancel" && this.#begun.has(order.id))) return null;
    if (tabId === undefined || !(await this.isWelcome())) return UNASKED;
    if (order.type === "restore") return bare(order.url) === bare((await chrome.tabs.get(tabId)).url) ? null : UNKNOWN;
    if (order.type === "release") return null;
    const pages = order.type === "check" ? [order] : order.type === "hold" || order.type === "add" ? (order.sources ?? []) : undefined;
    const isOwn = pages ? pages.every(({ url }) => !url || siteOf(url) === site) : await this.#has(order.type === "recheck" ? order.of : order.id);
    if (!isOwn) return UNKNOWN;
    // Only these bring new words to look up, send any off the machine, or add a source.
    if (["check", "recheck", "answer", "look_up", "supply", "hold", "add"].includes(order.type) && !(await spend(tabId))) return UNASKED;
    if (order.type === "check" || order.type === "recheck") this.#begun.add(order.id);
    return null;
  }

  /** Whether the reader has opened Askance on its page. */
  async isWelcome() {
    return this.isTrusted || (this.tabId !== undefined && (await isOpenedOn(this.tabId, this.site)));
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
      chrome.storage.session.set({ [this.#key(id)]: true }).catch(() => {});
    }
  }

  /**
   * @param {Message} message
   * @returns {Message} The same, without what it says of checks on other sites.
   */
  own(message) {
    if (this.isTrusted) return message;
    /** @type {(id: string) => (claim: Claim) => Claim} */
    const within = (id) => (claim) => {
      const reminder = claim.card.earlier;
      if (!reminder || siteOf(claim.earlier?.url ?? "") === this.site) return claim;
      const earlier = { check_id: id, lead: reminder.lead, detail: ", in another place.", then: "Your history has that result.", ruling: null };
      return { ...claim, earlier: undefined, card: { ...claim.card, earlier } };
    };
    if (message.type === "saved") return { ...message, checks: message.checks.map((check) => ({ ...check, claims: check.claims.map(within(check.id)) })) };
    if (message.type === "claims" || message.type === "replaced") return { ...message, claims: message.claims.map(within(message.id)) };
    return "claim" in message ? { ...message, claim: within(message.id)(message.claim) } : message;
  }

  /** @param {string} id */
  async #has(id) {
    return this.#granted.has(id) || Boolean((await chrome.storage.session.get(this.#key(id)))[this.#key(id)]);
  }

  /** @param {string} id */
  #key(id) {
    return `check ${id} ${this.tabId} ${this.site}`;
  }
}

/** @param {string | undefined} url */
function bare(url) {
  return url?.split("#")[0];
}
