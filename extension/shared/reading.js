/** The checks of one page, and what the reader can do to them. */

import { day } from "./dom.js";
import { groupsOf, written } from "./groups.js";
import { orders, reduce, STARTING } from "./protocol.js";
import { stillUnheard, unsaved, withOrder } from "./unheard.js";

/** @import {Claim, Details, Message, Order, Saved, Source, State} from "./protocol.js" */

/**
 * @typedef {State & Omit<Saved, "checked_at" | "running" | "stopped"> & {checked_at?: string, label: string, first?: Order,
 *   unheard: Order[], saved: boolean, refreshing?: boolean}} Check `first` began it.
 * @typedef {{text: string, canRetry: boolean}} Problem Why a claim's check broke off, or what of it is not saved.
 * @typedef {{marked: boolean, changed?: {now: string | null}}} Place Whether a claim is on the page, and if not, why.
 * @typedef {Place & {id: string, claim: Claim, busy: boolean, rewords?: string, title: string | null, url: string | null,
 *   checked_at?: string, yours?: boolean, written: string, citations: boolean, problem: Problem | null}} Entry `yours` is in the reader's words, `written` is the
 *   page's own, and `rewords` is the `name` of the entry that it stands under.
 * @typedef {{id: string, label: string, status: string, error: string | null, busy: boolean, done: number, total: number,
 *   aside: string, brief: boolean, isFaulty: boolean, unfinished: boolean, canRetry: boolean, entries: Entry[]}} Group
 * @typedef {{id: string, key: string}} Target
 * @typedef {({type: "answer", answer: string, gap?: string} & Target) | ({type: "reword", text: string} & Target)
 *   | ({type: "rule", finding: string | null, note: string, accept?: boolean} & Target) | ({type: "deepen" | "reveal" | "again" | "look-up"} & Target)
 *   | {type: "cancel", id: string, key?: string} | {type: "retry" | "go-on", id: string}
 *   | {type: "supply", id: string, sources?: Source[]} | {type: "await-source", id: string, alias?: string}
 *   | {type: "release", at: number} | {type: PageAction}} Action
 * @typedef {"check-page" | "citations" | "consent" | "decline" | "hold" | "add" | "restore" | "set-up"} PageAction
 * @typedef {(action: Action) => void} Act
 */

export class Reading {
  /** @type {Map<string, Check>} Oldest first. */
  checks = new Map();

  /**
   * @param {(order: Order) => void} send
   * @param {() => void} onChange
   */
  constructor(send, onChange) {
    this.send = send;
    this.onChange = onChange;
  }

  /**
   * @param {string} text
   * @param {Details} details
   * @param {string} label
   */
  start(text, details, label) {
    const { before = "", after = "", title = null, url = null, whole_page = false, unmarked = false, citations = false, left_out = [] } = details;
    return this.#begin(orders.check(text, details), { text, before, after, title, url, whole_page, unmarked, citations, left_out, as_written: null, follows: null, label });
  }

  /**
   * @param {Check} check
   * @param {{key: string, text: string}} [reworded] Without it, all of the text is checked again.
   * @param {boolean} [confirm] The reader has agreed that the pages which it cites are opened again.
   */
  recheck(check, reworded, confirm) {
    const about = { ...check, checked_at: undefined, follows: { id: check.id, key: reworded?.key ?? null } };
    const claim = check.claims.find(({ key }) => key === reworded?.key);
    const own = reworded && claim ? { text: reworded.text, as_written: written(check, claim), whole_page: false, left_out: [], label: "Your wording" } : { label: "Recheck" };
    return this.#begin(orders.recheck(check.id, reworded, confirm), { ...about, ...own });
  }

  /** @param {Saved[]} saved Newest first. They go behind the checks that are here. */
  adopt(saved) {
    const older = saved.filter(({ id }) => !this.checks.has(id)).reverse();
    const restored = older.map((check) => {
      const kind = check.follows?.key ? "Your wording" : check.citations ? "Citations" : check.whole_page ? "This page" : check.running || check.stopped ? "Begun" : "Checked";
      return { ...STARTING, ...check, busy: check.running, status: check.running ? STARTING.status : (check.stopped ?? ""), unheard: [], saved: true, label: `${kind} on ${day(check.checked_at)}` };
    });
    this.checks = new Map([...restored, ...this.checks.values()].map((check) => [check.id, check]));
    for (const { id } of older.filter(({ running }) => running)) this.send(orders.resume(id));
    this.onChange();
  }

  /** Read the saved checks again, since the reader may have ruled on one or deleted it elsewhere. */
  refresh() {
    for (const check of [...this.checks.values()].filter(({ saved, busy }) => saved && !busy)) {
      this.checks.set(check.id, { ...check, refreshing: true });
      this.send(orders.resume(check.id));
    }
  }

  /** Send again the rulings that are not saved yet. */
  flush() {
    for (const { id, busy, unheard } of this.checks.values()) if (!busy && unsaved(unheard)) this.act({ type: "retry", id });
  }

  stop() {
    for (const { id, busy, claims } of this.checks.values()) if (busy || claims.some(({ deepening }) => deepening)) this.send(orders.cancel(id));
  }

  /** @param {Message} message */
  receive(message) {
    const check = this.checks.get(message.id);
    if (!check) return;
    if (check.refreshing && message.type === "error" && message.code === "unknown_check") this.checks.delete(check.id);
    else if (check.refreshing && message.type === "claims") this.checks.set(check.id, { ...check, claims: message.claims });
    else if (check.refreshing && ["done", "error"].includes(message.type)) this.checks.set(check.id, { ...check, refreshing: false });
    else {
      const saved = message.type === "done" ? (message.saved ?? true) : check.saved;
      this.checks.set(check.id, { ...check, ...reduce(check, message), unheard: stillUnheard(check.unheard, message), saved, refreshing: false });
    }
    this.onChange();
  }

  /** @param {Action} action */
  act(action) {
    const check = "id" in action ? this.checks.get(action.id) : undefined;
    if (!check) return;
    const { id } = check;
    if (action.type === "answer") this.#order(orders.answer(id, action.key, action.answer, action.gap));
    if (action.type === "deepen") this.#order(orders.deepen(id, action.key));
    if (action.type === "look-up") this.#order(orders.lookUp(id, action.key));
    if (action.type === "supply") this.#order(orders.supply(id, action.sources));
    if (action.type === "await-source") this.send(orders.awaitSource(id, action.alias));
    if (action.type === "rule") this.#order(orders.rule(id, action.key, action.finding, action.note, action.accept));
    if (action.type === "reword") this.recheck(check, action);
    if (action.type === "cancel") this.#cancel(check, action.key);
    if (action.type === "go-on") this.#order(orders.goOn(id));
    if (action.type === "retry" && check.error === "unknown_check" && check.first) this.#order(check.first, []);
    else if (action.type === "retry") this.#order(check.unheard.at(-1) ?? orders.resume(id));
  }

  /**
   * @param {(check: Check, claim: Claim) => Place} place
   * @param {Check[]} checks
   */
  view(place = () => ({ marked: false }), checks = [...this.checks.values()]) {
    return groupsOf(checks.toReversed(), place);
  }

  /**
   * @param {Check} check
   * @param {string} [key]
   */
  #cancel(check, key) {
    if (!key) this.checks.set(check.id, { ...check, status: check.busy ? "Stopping…" : check.status });
    this.onChange();
    this.send(orders.cancel(check.id, key));
  }

  /**
   * @param {Order} order
   * @param {Omit<Check, keyof State | "id" | "unheard" | "saved"> & {text: string}} about
   */
  #begin(order, about) {
    this.checks.set(order.id, { ...about, ...STARTING, text: about.text, id: order.id, first: order, unheard: [], saved: false });
    this.#order(order);
    return order.id;
  }

  /**
   * @param {Order} order Once a check has come to rest, its earlier orders that were not heard go again, first.
   * @param {Order[]} [earlier]
   */
  #order(order, earlier) {
    const check = /** @type {Check} */ (this.checks.get(order.id));
    const unheard = withOrder(earlier ?? check.unheard, order);
    this.checks.set(order.id, { ...check, unheard, refreshing: false, busy: true, error: null, status: check.busy ? check.status : order.type === "rule" ? "Saving…" : STARTING.status });
    this.onChange();
    for (const each of check.busy ? [order] : unheard) this.send(each);
  }
}
