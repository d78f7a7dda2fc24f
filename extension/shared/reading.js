/** The checks of one page, what the reader can do to them, and the plain view of them that every surface draws. */

import { day } from "./dom.js";
import { orders, reduce, STARTING } from "./protocol.js";

/** @import {Claim, Details, Message, Order, Saved, State} from "./protocol.js" */

/**
 * @typedef {State & Omit<Saved, "checked_at"> & {checked_at?: string, label: string, first?: Order, unheard?: Order}} Check
 *   `first` began it, and `unheard` is an order that no reply has come to.
 * @typedef {{marked: boolean, changed?: {now: string | null}}} Place Whether a claim is on the page, and if not, why.
 * @typedef {Place & {id: string, claim: Claim, busy: boolean, rewords?: string, title: string | null, url: string | null,
 *   checked_at?: string, yours?: boolean}} Entry `yours` is in the reader's words, and `rewords` is the `name` of the
 *   entry that it stands under.
 * @typedef {{id: string, label: string, status: string, error: string | null, busy: boolean, done: number, total: number,
 *   aside: string, brief: boolean, entries: Entry[]}} Group
 * @typedef {{id: string, key: string}} Target
 * @typedef {({type: "answer", answer: string, gap?: string} & Target) | ({type: "reword", text: string} & Target)
 *   | ({type: "rule", finding: string | null, note: string} & Target) | ({type: "deepen" | "reveal" | "again"} & Target)
 *   | {type: "cancel", id: string, key?: string} | {type: "retry", id: string}
 *   | {type: "check-page" | "restore" | "set-up"}} Action
 * @typedef {(action: Action) => void} Act
 */

/** @param {{id: string, claim: Claim}} entry */
export function name({ id, claim }) {
  return `${id}/${claim.key}`;
}

/**
 * The span of the whole sentence that a claim is, or is a part of.
 *
 * @param {Check} check
 * @param {Claim} claim
 */
export function sentenceOf(check, claim) {
  const key = claim.key.split(".")[0];
  const parts = key === claim.key ? [claim] : check.claims.filter((other) => other.key.startsWith(`${key}.`));
  return { key, start: Math.min(...parts.map(({ start }) => start)), end: Math.max(...parts.map(({ end }) => end)) };
}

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
    const { before = "", after = "", title = null, url = null, whole_page = false, unmarked = false } = details;
    return this.#begin(orders.check(text, details), { text, before, after, title, url, whole_page, unmarked, follows: null, label });
  }

  /**
   * @param {Check} check
   * @param {{key: string, text: string}} [reworded] Without it, all of the text is checked again.
   */
  recheck(check, reworded) {
    const about = { ...check, checked_at: undefined, follows: { id: check.id, key: reworded?.key ?? null } };
    const own = reworded ? { text: reworded.text, whole_page: false, label: "Your wording" } : { label: "Recheck" };
    return this.#begin(orders.recheck(check.id, reworded), { ...about, ...own });
  }

  /** @param {Saved[]} saved Newest first. They go behind the checks that are here. */
  adopt(saved) {
    const older = saved.filter(({ id }) => !this.checks.has(id)).reverse();
    const restored = older.map((check) => {
      const kind = check.follows?.key ? "Your wording" : check.whole_page ? "This page" : "Checked";
      return { ...STARTING, ...check, busy: false, status: "", label: `${kind} on ${day(check.checked_at)}` };
    });
    this.checks = new Map([...restored, ...this.checks.values()].map((check) => [check.id, check]));
    this.onChange();
  }

  /** @param {Message} message */
  receive(message) {
    const check = this.checks.get(message.id);
    if (!check) return;
    const unheard = message.type === "error" ? check.unheard : undefined;
    this.checks.set(check.id, { ...check, ...reduce(check, message), unheard });
    this.onChange();
  }

  /** @param {Action} action */
  act(action) {
    const check = "id" in action ? this.checks.get(action.id) : undefined;
    if (!check) return;
    const { id } = check;
    if (action.type === "answer") this.#order(orders.answer(id, action.key, action.answer, action.gap));
    if (action.type === "deepen") this.#order(orders.deepen(id, action.key));
    if (action.type === "rule") this.#order(orders.rule(id, action.key, action.finding, action.note));
    if (action.type === "reword") this.recheck(check, action);
    if (action.type === "cancel") this.send(orders.cancel(id, action.key));
    if (action.type === "retry") this.#order((check.error === "unknown_check" ? check.first : check.unheard) ?? orders.resume(id));
  }

  /**
   * Newest first. A sentence that was checked twice shows once, and a highlight of it wins over a whole page's check.
   *
   * @param {(check: Check, claim: Claim) => Place} place
   * @returns {Group[]}
   */
  view(place = () => ({ marked: false })) {
    const checks = [...this.checks.values()].reverse();
    const rewordings = checks.filter((check) => check.follows?.key && check.claims.length && !check.error).reverse();
    /** @type {Map<string, string>} */
    const owners = new Map();
    for (const check of [...checks.filter(({ whole_page }) => !whole_page), ...checks]) {
      const standing = check.follows?.key ? [] : check.claims.filter((claim) => shown(check, claim).verdict !== "failed");
      for (const claim of standing) if (!owners.has(words(check, claim))) owners.set(words(check, claim), check.id);
    }
    const nested = new Set();
    /** @type {(check: Check, claim: Claim, place: Place) => Entry[]} */
    const withRewordings = (check, claim, where) => {
      const own = entry(check, claim, where);
      const under = rewordings.filter(({ follows }) => follows?.id === check.id && follows.key === claim.key);
      under.forEach(({ id }) => nested.add(id));
      const theirs = under.flatMap((other) => other.claims.flatMap((its) => withRewordings(other, its, { marked: false })));
      return [own, ...theirs.map((each) => ({ ...each, rewords: name(own) }))];
    };
    const groups = checks.map((check) => {
      const listed = check.claims.filter((claim) => isNoise(check, claim) || (owners.get(words(check, claim)) ?? check.id) === check.id || check.follows?.key);
      const placed = listed.filter((claim) => !isNoise(check, claim)).map((claim) => withRewordings(check, claim, place(check, claim)));
      const entries = (check.whole_page ? placed.sort(([one], [other]) => urgency(one) - urgency(other)) : placed).flat();
      return { ...group(check, entries, check.claims.length - listed.length), superseded: listed.length < check.claims.length && !entries.length && !check.busy && !(check.whole_page && check.status) };
    });
    return groups.filter(({ id, superseded }) => !nested.has(id) && !superseded);
  }

  /**
   * @param {Order} order
   * @param {Omit<Check, keyof State | "id"> & {text: string}} about
   */
  #begin(order, about) {
    this.checks.set(order.id, { ...about, ...STARTING, text: about.text, id: order.id, first: order });
    this.#order(order);
    return order.id;
  }

  /** @param {Order} order */
  #order(order) {
    const check = /** @type {Check} */ (this.checks.get(order.id));
    this.checks.set(order.id, { ...check, unheard: order, busy: true, error: null, status: check.busy ? check.status : STARTING.status });
    this.onChange();
    this.send(order);
  }
}

/**
 * @param {Check} check
 * @param {Claim} claim
 */
function words(check, claim) {
  const { start, end } = sentenceOf(check, claim);
  // "He was arrested" is another claim after another sentence.
  const lead = claim.gaps.length ? (check.before + check.text.slice(0, start)).replace(/\s+/g, "").slice(-30) : "";
  return `${lead}|${check.text.slice(start, end).replace(/\s+/g, "")}`;
}

/**
 * A claim does not go on looking busy once its check has broken off.
 *
 * @param {Check} check
 * @param {Claim} claim
 * @returns {Claim}
 */
function shown(check, claim) {
  if (check.busy || (claim.verdict && !claim.deepening)) return claim;
  return claim.verdict ? { ...claim, deepening: false } : { ...claim, verdict: "failed", mark: "failed", headline: "Could not be checked" };
}

/**
 * On a whole page, what calls for the reader comes first.
 *
 * @param {Entry} entry
 */
function urgency({ claim, changed }) {
  const place = ["contradicted", "disputed", "needs_context", "supported"].indexOf(claim.verdict ?? "");
  return changed ? -1 : place < 0 ? 4 : place;
}

/**
 * On a whole page these would bury the claims.
 *
 * @param {Check} check
 * @param {Claim} claim
 */
function isNoise(check, claim) {
  const reviewed = claim.evidence.some((item) => !item.doubtful);
  return check.whole_page && !claim.ruling && !reviewed && ["not_checkable", "failed"].includes(shown(check, claim).verdict ?? "");
}

/**
 * @param {Check} check
 * @param {Claim} claim
 * @param {Place} place
 * @returns {Entry}
 */
function entry(check, claim, place) {
  const { id, busy, title, url, checked_at } = check;
  return { id, claim: shown(check, claim), busy, title, url, checked_at, yours: Boolean(check.follows?.key), ...place };
}

/**
 * @param {Check} check
 * @param {Entry[]} entries
 * @param {number} elsewhere How many of its claims another check shows.
 * @returns {Group}
 */
function group(check, entries, elsewhere) {
  const { id, label, status, error, busy, claims, whole_page } = check;
  const left = claims.filter((claim) => isNoise(check, claim));
  const remarks = left.filter((claim) => claim.verdict === "not_checkable").length;
  const counts = [[remarks, "with no fact to check"], [left.length - remarks, "left unchecked"], [elsewhere, "shown under another check"]];
  const unlisted = counts.flatMap((pair) => (pair[0] ? [pair.join(" ")] : []));
  const aside = unlisted.length ? `Not listed: ${unlisted.join(", ")}.` : "";
  const done = claims.filter((claim) => claim.verdict).length;
  return { id, label, status, error, busy, done, total: claims.length, aside, brief: whole_page, entries };
}
