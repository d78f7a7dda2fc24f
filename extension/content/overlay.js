/** Askance in a page: the checks made of it, their marks and cards, and the panel that lists them. */

import { coalesced, onReturn } from "../shared/dom.js";
import { keepDrafts } from "../shared/drafts.js";
import { Line } from "../shared/line.js";
import { Marks } from "../shared/marks.js";
import { Panel } from "../shared/panel.js";
import { orders } from "../shared/protocol.js";
import { name } from "../shared/groups.js";
import { Reading } from "../shared/reading.js";
import { readArticle } from "./article.js";
import { pageDetails } from "./details.js";
import { Places } from "./places.js";
import { Popup } from "./popup.js";
import { readSelection } from "./selection.js";
import { Shell } from "./shell.js";
import { styleMarks } from "./styles.js";

/** @import {Drafts} from "../shared/drafts.js" */
/** @import {Message, Saved} from "../shared/protocol.js" */
/** @import {Action} from "../shared/reading.js" */
/** @import {Selected} from "./selection.js" */
/** @typedef {{wholePage: boolean, text: string, isPrivate: boolean, home: string, css: string, marksCss: string, drafts: Drafts}} Wish */

const NOTICES = {
  idle: "Highlight some text and press the shortcut again, or check the whole page.",
  walled: "The shortcut cannot read another site’s frame. Right-click the highlighted text and choose “Check with Askance”.",
  empty: "No article was found on this page. Highlight the text to check.",
  cut: "This page is very long, so only its first 100,000 characters are checked.",
  private: "Private window: nothing is saved.",
};

/** @type {Overlay | undefined} */
let current;

/**
 * @param {Wish} wish
 * @returns {boolean} Whether a check was begun.
 */
export function start(wish) {
  const selected = wish.wholePage ? undefined : readSelection(wish.text);
  current ??= new Overlay(wish);
  return current.obey(selected);
}

// The browser's side panel shows what the overlay holds, in place of the panel in the page.
chrome.runtime.onConnect.addListener((port) => (current ? current.mirror(port) : port.disconnect()));

class Overlay {
  #ending = new AbortController();
  #changed = coalesced(() => this.#draw());
  #marks = new Marks();
  #places = new Places(this.#changed, this.#ending.signal);
  #reading = new Reading((order) => this.#line.send(order), this.#changed);
  #line;
  /** @type {Set<chrome.runtime.Port>} */
  #mirrors = new Set();
  /** @type {Saved[]} This page's checks in the history. */
  #saved = [];
  #restoreAtOnce = false;
  #evicted = false;
  #notice = "";

  /** @param {Wish} wish */
  constructor(wish) {
    const { signal } = this.#ending;
    const surface = { act: (/** @type {Action} */ action) => this.#act(action), home: wish.home };
    this.wish = wish;
    this.#line = new Line((message) => this.#receive(message), wish.isPrivate);
    this.panel = new Panel(surface);
    const marks = document.createElement("div");
    const onClose = () => {
      this.#reading.stop();
      this.#close();
    };
    const onEvicted = () => {
      this.#evicted = true;
      chrome.runtime.sendMessage("open-panel");
    };
    this.shell = new Shell(wish.css, { contents: this.panel.element, marks, onClose, onEvicted }, signal);
    this.popup = new Popup(this.#marks, surface, this.shell.host, signal);
    marks.append(this.popup.badges.element);
    // A page that comes back from the browser's cache has lost its line, and begins anew.
    addEventListener("pagehide", () => this.#close(), { signal });
    onReturn(() => this.#reading.refresh(), signal);
    keepDrafts(wish.drafts, (drafts) => chrome.runtime.id && chrome.runtime.sendMessage({ drafts }).catch(() => {}));
    chrome.runtime.sendMessage("overlay-started").catch(() => {});
  }

  /** @param {Selected} [selected] Without it, the whole page is checked. */
  obey(selected) {
    const before = this.#reading.checks.size;
    this.shell.unfold();
    if (this.#evicted) chrome.runtime.sendMessage("open-panel");
    this.#restoreAtOnce = false;
    if (!selected) this.#checkPage();
    else if (selected.text.trim()) this.#check(selected);
    else {
      this.#notice = selected.walled ? NOTICES.walled : this.#reading.checks.size ? "" : NOTICES.idle;
      this.#restoreAtOnce = true;
      this.shell.enter();
    }
    this.#line.send(orders.restore(location.href));
    this.#draw();
    return this.#reading.checks.size > before;
  }

  /** @param {chrome.runtime.Port} port */
  mirror(port) {
    this.#mirrors.add(port);
    port.onMessage.addListener((action) => this.#act(action));
    port.onDisconnect.addListener(() => {
      this.#mirrors.delete(port);
      this.#changed();
    });
    this.#draw();
  }

  /**
   * @param {Selected} selected
   * @param {boolean} whole_page
   */
  #check({ text, label, locate, range }, whole_page = false) {
    this.#notice = "";
    const id = this.#reading.start(text, { ...pageDetails(range, whole_page), whole_page, unmarked: !locate }, label);
    if (locate) this.#places.pin(id, locate);
  }

  #checkPage() {
    if ([...this.#reading.checks.values()].some(({ busy, whole_page }) => busy && whole_page)) return;
    const article = readArticle();
    if (article.text.trim()) this.#check(article, true);
    this.#notice = article.cut ? NOTICES.cut : article.text.trim() ? "" : NOTICES.empty;
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "saved") {
      this.#saved = message.checks;
      if (this.#restoreAtOnce && this.#saved.length) this.#act({ type: "restore" });
    } else if (message.type === "error" && !this.#reading.checks.has(message.id) && this.#restoreAtOnce) {
      this.#notice = message.text;
    }
    this.#reading.receive(message);
    this.#changed();
  }

  /** @param {Action} action */
  #act(action) {
    if (action.type === "check-page") this.#checkPage();
    else if (action.type === "set-up") chrome.runtime.sendMessage("open-options");
    else if (action.type === "reveal") this.popup.reveal(`${action.id}/${action.key}`);
    else if (action.type === "again") this.#again(action.id, action.key);
    else if (action.type === "restore") {
      this.#notice = this.#notice === NOTICES.idle ? "" : this.#notice;
      this.#reading.adopt(this.#saved);
    } else this.#reading.act(action);
    this.#changed();
  }

  /**
   * Check the sentence that a changed claim has become.
   *
   * @param {string} id
   * @param {string} key
   */
  #again(id, key) {
    const check = this.#reading.checks.get(id);
    const claim = check?.claims.find((each) => each.key === key);
    const now = check && claim && this.#places.of(check, claim).now;
    const ranges = now?.locate(0, now.text.length) ?? [];
    const [range, last] = [ranges[0]?.cloneRange(), ranges.at(-1)];
    if (!now || !last) return;
    range.setEnd(last.endContainer, last.endOffset);
    this.shell.unfold();
    this.#check({ ...now, range, label: "As it is now" });
  }

  #draw() {
    if (this.#ending.signal.aborted) return;
    /** @type {Map<string, {ranges: Range[], spans: Range[]}>} */
    const found = new Map();
    const groups = this.#reading.view((check, claim) => {
      const { ranges, spans, lost, now } = this.#places.of(check, claim);
      found.set(name({ id: check.id, claim }), { ranges, spans });
      return { marked: ranges.length > 0, changed: lost ? { now: now?.text ?? null } : undefined };
    });
    const entries = groups.flatMap((group) => group.entries);
    this.#marks.show(entries.map((entry) => ({ entry, ranges: [], spans: [], ...found.get(name(entry)) })));
    styleMarks(this.#marks.drawn, this.wish.marksCss);
    this.popup.refresh(entries);
    const restorable = this.#saved.filter(({ id }) => !this.#reading.checks.has(id)).length;
    const changed = entries.filter((entry) => entry.changed).length;
    const altered = changed ? `The page has changed under ${changed} checked claim${changed === 1 ? "" : "s"}.` : "";
    const notice = [this.#notice, altered, this.wish.isPrivate ? NOTICES.private : ""].join(" ").trim();
    const view = { groups, notice, restorable, canCheckPage: true };
    this.shell.panel.hidden = this.#mirrors.size > 0;
    this.panel.show(view);
    for (const port of this.#mirrors) port.postMessage(view);
  }

  #close() {
    this.#line.close();
    for (const port of this.#mirrors) port.disconnect();
    this.#ending.abort();
    this.#marks.show([]);
    current = undefined;
  }
}
