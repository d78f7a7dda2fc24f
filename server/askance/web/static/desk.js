/** The desk: a draft's problems in a list, its text with their marks, and the source open at the quote. */

import { CardList } from "/shared/card.js";
import { Conversation } from "/shared/conversation.js";
import { byId, coalesced, element, setText } from "/shared/dom.js";
import { groupsOf } from "/shared/groups.js";
import { Reading } from "/shared/reading.js";
import { call, download, locate, remove } from "./api.js";
import { Manuscript } from "./manuscript.js";
import { attempt, failure, part } from "./parts.js";
import { Problems } from "./problems.js";
import { showQuote } from "./quote.js";

/** @import {Claim, Saved} from "/shared/protocol.js" */
/** @typedef {{name: string, sources: string[], is_word: boolean, place: string | null}} About */

/** @type {Record<string, string>} The button that each key presses. */
const KEYS = { j: "next", k: "previous", a: "accept", t: "true", f: "false", u: "unsure", w: "withdraw" };
const [report, format] = [part("desk-report"), byId("desk-format", HTMLSelectElement)];
/** @type {Desk | undefined} */
let desk;
/** @type {(Node | string)[]} On the sources that came with the draft that is about to open. */
let notes = [];

/** @param {string} id Without one, the desk waits for a draft. */
export async function showDesk(id) {
  desk?.close();
  desk = undefined;
  part("desk-empty").hidden = Boolean(id);
  part("desk-open").hidden = true;
  if (!id) return;
  const [{ check }, about] = await Promise.all([call(`/api/history/${encodeURIComponent(id)}`), call(`/api/drafts/${encodeURIComponent(id)}`)]);
  if (location.hash !== `#desk/${id}`) return;
  part("desk-open").hidden = false;
  desk = new Desk(check, about);
  report.replaceChildren(...notes.splice(0));
}

/**
 * @param {File | string} draft A file or an address.
 * @param {File[]} sources
 * @param {string} [follows] The check of its earlier version.
 */
export async function checkDraft(draft, sources = [], follows = undefined) {
  const query = new URLSearchParams({ ...(typeof draft === "string" ? { url: draft } : { name: draft.name }), ...(follows && { follows }) });
  const { id } = await call(`/api/drafts?${query}`, typeof draft === "string" ? {} : draft);
  const said = await addSources(id, sources);
  notes = said;
  location.hash = `desk/${id}`;
}

/**
 * Of several files, the first Word file is the draft. On an open desk all are sources, but one with the draft's name.
 *
 * @param {File[]} files
 * @param {File[]} sources
 * @param {boolean} hasDraft Whether the reader said that one of `files` is a draft.
 */
export async function takeFiles(files, sources, hasDraft) {
  const open = location.hash.startsWith("#desk/") ? desk : undefined;
  const draft = open && !hasDraft ? files.find(({ name }) => name === open.about.name) : (files.find(({ name }) => /\.docx$/i.test(name)) ?? files[0]);
  const others = [...files.filter((file) => file !== draft), ...sources];
  return draft ? checkDraft(draft, others, open?.id) : open?.changeSources(() => addSources(open.id, others));
}

/**
 * @param {string} id
 * @param {File[]} files
 * @param {boolean} isMeant Whether the reader said that they are no versions of the draft.
 */
async function addSources(id, files, isMeant = false) {
  const said = [];
  for (const file of files) {
    try {
      const { note, is_version } = await call(`/api/drafts/${id}/sources?name=${encodeURIComponent(file.name)}${isMeant ? "&anyway" : ""}`, file);
      if (note) said.push(element("p", { className: "status" }, note, ...(is_version ? choices(id, file) : [])));
    } catch (error) {
      said.push(failure(`Skipped: ${/** @type {Error} */ (error).message}`));
    }
  }
  return said;
}

/**
 * @param {string} id
 * @param {File} file It may be another version of the draft.
 */
function choices(id, file) {
  return [
    " ",
    element("button", { onclick: () => attempt(report, () => checkDraft(file, [], id)) }, "Check it as the new version"),
    " ",
    element("button", { onclick: () => desk?.changeSources(() => addSources(id, [file], true)) }, "Use it as a source"),
  ];
}

class Desk {
  #changed = coalesced(() => this.#draw());
  #conversation = new Conversation(locate, (message) => this.#reading.receive(message));
  /** @type {Reading} */
  #reading = new Reading((order) => this.#conversation.send(order), this.#changed);
  #cards = new CardList({ act: (action) => this.#reading.act(action), home: `${location.origin}/`, isOpen: true });
  #problems = new Problems(part("desk-problems"), part("desk-tally"), (key) => this.#select(key));
  #manuscript;
  #selected;
  #isClosed = false;
  #revealed = "";

  /**
   * @param {Saved} check
   * @param {About} about
   */
  constructor(check, about) {
    this.id = check.id;
    this.about = about;
    this.#selected = about.place;
    this.#manuscript = new Manuscript(part("desk-draft"), check.text, (key) => this.#select(key));
    this.#reading.adopt([check]);
    part("desk-card").replaceChildren(this.#cards.element);
    byId("desk-case", HTMLAnchorElement).href = `#history/${this.id}`;
    setText(part("desk-left-out"), check.left_out.length ? `Left out: ${check.left_out.join("; ")}.` : "");
    format.options[0].hidden = format.options[0].disabled = !about.is_word;
    format.value = about.is_word ? "docx" : "html";
    this.#showAbout();
  }

  close() {
    this.#isClosed = true;
    this.#reading.flush();
    this.#conversation.close();
  }

  /** @param {() => Promise<(Node | string)[]>} change */
  async changeSources(change) {
    report.replaceChildren(element("p", {}, "Reading…"));
    report.replaceChildren(...(await change()));
    this.about = await call(`/api/drafts/${this.id}`);
    this.#showAbout();
    this.#reading.act({ type: "retry", id: this.id });
  }

  /** @param {string} name Of a button. */
  press(name) {
    const [{ id }, claim] = [this, this.#claim()];
    if (name === "next" || name === "previous") this.#select(this.#problems.beside(this.#selected, name === "next" ? 1 : -1));
    else if (name === "stop") this.#reading.act({ type: "cancel", id });
    else if (name === "go-on" || name === "retry") this.#reading.act({ type: name, id });
    else if (name === "download") attempt(report, () => download(`/api/drafts/${id}/copy?format=${format.value}`));
    else if (claim) {
      const finding = name === "withdraw" ? null : name === "accept" ? "false" : name;
      this.#reading.act({ type: "rule", id, key: claim.key, finding, note: claim.ruling?.note ?? "", accept: name === "accept" });
    }
  }

  /** @param {string | undefined} key */
  #select(key) {
    if (!key) return;
    this.#selected = key;
    call(`/api/drafts/${this.id}/place`, { key }).catch(() => {});
    this.#draw();
  }

  #claim() {
    const claims = this.#reading.checks.get(this.id)?.claims ?? [];
    return claims.find(({ key }) => key === this.#selected) ?? claims.find(({ sentence }) => String(sentence) === this.#selected?.split(".")[0]);
  }

  #showAbout() {
    const { name, sources } = this.about;
    setText(part("desk-name"), name);
    document.title = `${name} · Askance`;
    const items = sources.map((source) => {
      const take = async () => (await remove(`/api/drafts/${this.id}/sources?name=${encodeURIComponent(source)}`), []);
      const onclick = () => this.changeSources(take).catch((error) => report.replaceChildren(failure(error.message)));
      return element("li", {}, source, element("button", { className: "quiet", ariaLabel: `Remove ${source}`, onclick }, "×"));
    });
    part("desk-sources").replaceChildren(...(items.length ? items : [element("li", { className: "none" }, "Drop this draft’s sources here.")]));
  }

  #draw() {
    const check = this.#reading.checks.get(this.id);
    if (!check || this.#isClosed) return;
    const claim = this.#claim();
    const rewordings = [...this.#reading.checks.values()].filter((other) => other !== check).reverse();
    const groups = groupsOf([...rewordings, { ...check, claims: check.claims.filter((each) => each.sentence === claim?.sentence) }], () => ({ marked: false }));
    const own = groups.find(({ id }) => id === this.id);
    const entries = (own?.entries ?? []).filter((entry) => entry.rewords || entry.claim.key === claim?.key);
    const done = check.claims.filter(({ verdict }) => verdict).length;
    setText(part("desk-status"), own?.status || (check.busy ? "" : "Saved in your history."));
    part("desk-status").classList.toggle("error", Boolean(own?.isFaulty));
    Object.assign(part("desk-progress"), { hidden: !check.busy || done === check.claims.length, value: done / check.claims.length });
    this.#offer(claim, { "stop": check.busy && done < check.claims.length, "go-on": !check.busy && check.claims.some(({ unreached }) => unreached), "retry": Boolean(own?.canRetry) });
    this.#problems.show(check.claims, claim?.key, this.#manuscript.text);
    this.#manuscript.show(check.claims, claim);
    this.#cards.show(entries);
    part("desk-hint").hidden = Boolean(claim);
    showQuote(this.id, claim);
    if (claim && this.#revealed !== (this.#revealed = claim.key)) [this.#problems, this.#manuscript].forEach((pane) => pane.reveal());
  }

  /**
   * @param {Claim | undefined} claim
   * @param {Record<string, boolean>} shown
   */
  #offer(claim, shown) {
    const isJudged = Boolean(claim?.verdict);
    const accept = isJudged && !claim?.ruling?.accepted && Boolean(claim?.spans.some(({ correction }) => correction));
    const all = { ...shown, accept, true: isJudged, false: isJudged, unsure: isJudged, withdraw: Boolean(claim?.ruling) };
    for (const [name, isShown] of Object.entries(all)) button(name).hidden = !isShown;
    for (const name of ["true", "false", "unsure"]) button(name).ariaPressed = String(claim?.ruling?.finding === name && !claim.ruling.accepted);
  }
}

/** @param {string} name */
function button(name) {
  return /** @type {HTMLButtonElement} */ (part("desk-open").querySelector(`[data-press="${name}"]`));
}

for (const each of part("desk-open").querySelectorAll("[data-press]")) each.addEventListener("click", () => desk?.press(each.getAttribute("data-press") ?? ""));
addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  if (!part("desk-open").checkVisibility() || event.ctrlKey || event.metaKey || event.altKey || target.closest("input, textarea, select, dialog")) return;
  const name = KEYS[target.closest("#desk-problems") ? ({ ArrowDown: "j", ArrowUp: "k" }[event.key] ?? event.key) : event.key];
  if (!name || button(name).hidden) return;
  event.preventDefault();
  desk?.press(name);
});
