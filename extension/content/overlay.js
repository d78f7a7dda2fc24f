/** Askance in a page: the checks made of it, their marks and cards, and the panel that lists them. */

import { coalesced, isWeb, onReturn } from "../shared/dom.js";
import { keepDrafts } from "../shared/drafts.js";
import { Errands } from "../shared/errands.js";
import { Line } from "../shared/line.js";
import { linesOf, Marks, viewOf } from "../shared/marks.js";
import { Panel } from "../shared/panel.js";
import { MAX_SOURCE_TEXT, MAX_TEXT, orders } from "../shared/protocol.js";
import { name } from "../shared/groups.js";
import { Reading } from "../shared/reading.js";
import { pageDetails } from "./details.js";
import { readPage } from "./page.js";
import { Places } from "./places.js";
import { Popup } from "./popup.js";
import { readSelection } from "./selection.js";
import { Shell } from "./shell.js";
import { styleMarks } from "./styles.js";
import { originOf } from "./trees.js";

/** @import {Drafts} from "../shared/drafts.js" */
/** @import {Details, Message, Saved} from "../shared/protocol.js" */
/** @import {Action} from "../shared/reading.js" */
/** @import {Selected} from "./selection.js" */
/** @typedef {{command: "check" | "check-page" | "citations" | "hold" | "add", text: string, isPrivate: boolean, home: string, css: string, marksCss: string, drafts: Drafts}} Wish */

const NOTICES = {
  idle: "Highlight some text and press the shortcut again, or check the whole page.",
  walled: "The shortcut cannot read another site’s frame. Right-click the highlighted text and choose “Check with Askance”.",
  empty: "No text was found on this page. Highlight the text to check.",
  uncited: "No link or footnote was found in this text.",
  private: "Private window: nothing is saved.",
};
// Neither a single-page app's moves nor its dialogs have an event that every browser gives a content script.
const WATCH_MS = 300;
// The rest of the limit is for a source's title and address.
const MAX_PAGE_AS_SOURCE = MAX_SOURCE_TEXT - 10_000;

/** @type {Overlay | undefined} */
let current;

/**
 * @param {Wish} wish
 * @returns {boolean} Whether an order was sent that needs the reader's consent.
 */
export function start(wish) {
  const selected = wish.command === "check-page" ? undefined : readSelection(wish.text);
  current ??= new Overlay(wish);
  return current.obey(wish.command, selected);
}

chrome.runtime.onMessage.addListener((message, _, reply) => void (message?.supply && reply(current?.supply(message.supply))));
// The browser's side panel shows what the overlay holds, in place of the panel in the page.
chrome.runtime.onConnect.addListener((port) => (current ? current.mirror(port) : port.disconnect()));

class Overlay {
  #ending = new AbortController();
  #changed = coalesced(() => this.#draw());
  #marks = new Marks();
  #places = new Places(this.#changed, this.#ending.signal);
  #reading = new Reading((order) => this.#line.send(order), this.#changed);
  #line;
  #errands;
  #page = addressOf(location);
  /** @type {Map<string, string>} By check, the address that it was made or restored at. */
  #pages = new Map();
  /** @type {{question: string, run: () => void} | undefined} */
  #offer;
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
    this.#errands = new Errands((order) => this.#line.send(order), wish.isPrivate);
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
    onReturn(() => {
      this.#line.open();
      this.#reading.refresh();
    }, signal);
    const watch = setInterval(() => {
      this.#follow();
      this.#makeWay();
    }, WATCH_MS);
    signal.addEventListener("abort", () => clearInterval(watch));
    keepDrafts(wish.drafts, (drafts) => chrome.runtime.id && chrome.runtime.sendMessage({ drafts }).catch(() => {}));
    chrome.runtime.sendMessage("overlay-started").catch(() => {});
  }

  /**
   * @param {Wish["command"]} command
   * @param {Selected} [selected]
   */
  obey(command, selected) {
    const before = this.#reading.checks.size;
    this.#follow();
    this.shell.unfold();
    if (this.#evicted) chrome.runtime.sendMessage("open-panel");
    this.#restoreAtOnce = false;
    if (command !== "check") this.#act({ type: command }, selected);
    else if (selected?.text.trim()) this.#check(selected);
    else {
      this.#notice = selected?.walled ? NOTICES.walled : this.#reading.checks.size ? "" : NOTICES.idle;
      this.#restoreAtOnce = true;
      this.shell.enter();
    }
    this.#line.send(orders.restore(location.href));
    this.#draw();
    return this.#reading.checks.size > before || command === "hold" || command === "add";
  }

  /** @param {string} id The reader has chosen another tab as a source for this check. */
  supply(id) {
    this.#reading.act({ type: "supply", id });
    this.shell.unfold();
    return this.#reading.checks.has(id);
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
   * @param {Details} [details] By default, what the page says around it.
   */
  #check({ text, label, locate, range, links }, details = { ...pageDetails(range), links }) {
    this.#notice = this.#errands.notice = "";
    const id = this.#reading.start(text, { ...details, unmarked: !locate }, label);
    this.#pages.set(id, this.#page);
    if (locate) this.#places.pin(id, locate);
  }

  #checkPage() {
    if (this.#here().some(({ busy, whole_page, citations }) => busy && whole_page && !citations)) return;
    const page = readPage(MAX_TEXT);
    if (page.text.trim()) this.#check(page, page.details);
    else this.#notice = NOTICES.empty;
  }

  /** @param {Selected} selected Without any text, it is the whole page's. */
  #offerCitations(selected) {
    const cited = selected.text.trim() ? { ...selected, details: { ...pageDetails(selected.range), links: selected.links } } : readPage(MAX_TEXT);
    const addresses = [...(cited.details.links ?? []).map(({ url }) => url), ...(cited.text.match(/https?:\/\/\S+/g) ?? [])];
    const pages = new Set(addresses.filter(isWeb).map((url) => url.split("#")[0]));
    const sites = [...new Set([...pages].map((url) => URL.parse(url)?.hostname))];
    const question = `Askance will open ${pages.size === 1 ? "1 cited page" : `up to ${pages.size} cited pages`}, for this check alone. These sites will see your IP address, and none of the text: ${sites.join(", ")}.`;
    this.#offer = pages.size ? { question, run: () => this.#check({ ...cited, label: "Citations" }, { ...cited.details, citations: true }) } : undefined;
    this.#notice = pages.size ? "" : NOTICES.uncited;
  }

  /**
   * @param {"hold" | "add"} type
   * @param {Selected} selected Without any text, it is the whole page.
   */
  #handOver(type, selected) {
    const page = selected.text.trim() ? undefined : readPage(MAX_PAGE_AS_SOURCE);
    const { title, url, date } = page?.details ?? pageDetails(selected.range, true);
    this.#errands.run(type, { text: (page ?? selected).text.slice(0, MAX_PAGE_AS_SOURCE), title, url, date }, !page);
    this.#notice = page?.details.left_out?.length ? `Left out: ${page.details.left_out.join(", ")}.` : "";
  }

  /** Moving within a single-page app is a new page, and no edit of the old one. */
  #follow() {
    this.shell.stayInFront();
    const page = addressOf(location);
    if (page === this.#page) return;
    [this.#page, this.#saved, this.#offer, this.#notice, this.#errands.notice, this.#restoreAtOnce] = [page, [], undefined, "", "", false];
    this.#line.send(orders.restore(location.href));
    this.#changed();
  }

  /** This page's checks, and those of text that has stayed while the address changed. */
  #here() {
    const all = [...this.#reading.checks.values()];
    for (const { id, follows } of all) if (!this.#pages.has(id)) this.#pages.set(id, this.#pages.get(follows?.id ?? "") ?? this.#page);
    const stays = all.filter((check) => this.#pages.get(check.id) === this.#page || this.#places.stands(check));
    return all.filter((check) => stays.some(({ id }) => id === check.id || id === check.follows?.id));
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "saved") {
      this.#saved = message.checks;
      if (this.#restoreAtOnce && this.#saved.length) this.#act({ type: "restore" });
    } else if (message.type === "error" && !this.#reading.checks.has(message.id) && this.#restoreAtOnce) {
      this.#notice = message.text;
    }
    this.#errands.receive(message);
    this.#reading.receive(message);
    this.#changed();
  }

  /**
   * @param {Action} action
   * @param {Selected} [selected]
   */
  #act(action, selected) {
    if (action.type === "check-page") this.#checkPage();
    else if (action.type === "citations") this.#offerCitations(selected ?? readSelection(""));
    else if (action.type === "hold" || action.type === "add") this.#handOver(action.type, selected ?? readSelection(""));
    else if (action.type === "release") this.#line.send(orders.release(action.at));
    else if (action.type === "consent" || action.type === "decline") {
      if (action.type === "consent") this.#offer?.run();
      this.#offer = undefined;
    } else if (action.type === "set-up") chrome.runtime.sendMessage("open-options");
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
    this.#follow();
    /** @type {Map<string, {ranges: Range[], spans: Range[]}>} */
    const found = new Map();
    const groups = this.#reading.view((check, claim) => {
      const { ranges, spans, lost, now } = this.#places.of(check, claim);
      found.set(name({ id: check.id, claim }), { ranges, spans });
      return { marked: ranges.length > 0, changed: lost ? { now: now?.text ?? null } : undefined };
    }, this.#here());
    const entries = groups.flatMap((group) => group.entries);
    this.#marks.show(entries.map((entry) => ({ entry, ranges: [], spans: [], ...found.get(name(entry)) })));
    styleMarks(this.#marks.drawn, this.wish.marksCss);
    this.popup.refresh(entries);
    const restorable = this.#saved.filter(({ id }) => !this.#reading.checks.has(id)).length;
    const changed = entries.filter((entry) => entry.changed).length;
    const altered = changed ? `The page has changed under ${changed} checked claim${changed === 1 ? "" : "s"}.` : "";
    const notice = [this.#errands.notice, this.#notice, altered, this.wish.isPrivate ? NOTICES.private : ""].filter(Boolean).join(" ");
    const view = { groups, notice, restorable, canCheckPage: true, held: this.#errands.held, consent: this.#offer?.question };
    this.shell.panel.hidden = this.#mirrors.size > 0;
    this.panel.show(view);
    for (const port of this.#mirrors) port.postMessage(view);
    this.#makeWay();
  }

  #makeWay() {
    if (document.hidden) return;
    const checks = new Set(this.#marks.drawn.map(({ entry }) => entry.id));
    this.shell.keepClearOf([...checks].join(), () =>
      this.#marks.drawn.flatMap((mark) => {
        const { x, y } = originOf(viewOf(mark.ranges[0]));
        return linesOf(mark).map(({ left, right, top, bottom }) => ({ left: left + x, right: right + x, top: top + y, bottom: bottom + y }));
      }),
    );
  }

  #close() {
    this.#line.close();
    for (const port of this.#mirrors) port.disconnect();
    this.#ending.abort();
    this.#marks.show([]);
    current = undefined;
  }
}

/** @param {Location} place A fragment counts only where an app uses it as a path. */
function addressOf({ href }) {
  return href.replace(/#(?![/!]).*/, "");
}
