/** The plain view of a page's checks that every surface draws. */

import { unsaved } from "./unheard.js";

/** @import {Claim} from "./protocol.js" */
/** @import {Check, Entry, Group, Place} from "./reading.js" */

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

/**
 * Newest first. A sentence that was checked twice shows once, and a highlight of it wins over a whole page's check.
 *
 * @param {Check[]} checks
 * @param {(check: Check, claim: Claim) => Place} place
 * @returns {Group[]}
 */
export function groupsOf(checks, place) {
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
  return { id, claim: shown(check, claim), busy, title, url, checked_at, yours: Boolean(check.follows?.key), written: written(check, claim), ...place };
}

/**
 * @param {Check} check
 * @param {Claim} claim
 */
export function written(check, claim) {
  const { start, end } = sentenceOf(check, claim);
  return check.as_written ?? check.text.slice(start, end);
}

/**
 * @param {Check} check
 * @param {Entry[]} entries
 * @param {number} elsewhere How many of its claims another check shows.
 * @returns {Group}
 */
function group(check, entries, elsewhere) {
  const { id, label, error, busy, claims, whole_page } = check;
  const warning = busy ? "" : unsaved(check.unheard);
  const status = warning ? `${error ? check.status : ""} ${warning}`.trim() : check.status;
  const unfinished = !busy && claims.some((claim) => claim.unreached);
  const left = claims.filter((claim) => isNoise(check, claim));
  const remarks = left.filter((claim) => claim.verdict === "not_checkable").length;
  const counts = [[remarks, "with no fact to check"], [left.length - remarks, "left unchecked"], [elsewhere, "shown under another check"]];
  const unlisted = counts.flatMap((pair) => (pair[0] ? [pair.join(" ")] : []));
  const aside = unlisted.length ? `Not listed: ${unlisted.join(", ")}.` : "";
  const done = claims.filter((claim) => claim.verdict).length;
  return { id, label, status, error, busy, done, total: claims.length, aside, brief: whole_page, unsent: Boolean(warning), unfinished, entries };
}
