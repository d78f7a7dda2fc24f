/** The plain view of a page's checks that every surface draws. */

import { unsaved } from "./unheard.js";

/** @import {Claim} from "./protocol.js" */
/** @import {Check, Entry, Group, Place} from "./reading.js" */

export const SETUP_ERRORS = ["not_paired", "not_running", "port_taken", "other_version"];
const PASSING_ERRORS = [...SETUP_ERRORS, "lost", "busy", "unknown_check", "unasked"];

/** In the order of a long list, where what calls for the reader comes first. */
export const OUTCOMES = {
  contradicted: "Contradicted",
  disputed: "Sources disagree",
  partly: "Partly supported",
  absent: "Not found there",
  unread: "Could not be read",
  needs_context: "Needs context",
  supported: "Supported",
  other: "Not verified",
};

/** @param {Claim} claim */
export function outcomeOf({ mark, cited }) {
  if (mark === "unverified" && cited.length) return cited.some(({ problem }) => problem) ? "unread" : "absent";
  return mark in OUTCOMES ? mark : "other";
}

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
  for (const check of [...checks.filter(({ whole_page, citations }) => !whole_page || citations), ...checks]) {
    const standing = check.follows?.key ? [] : check.claims.filter((claim) => shown(check, claim).verdict !== "failed" && !isUncited(claim));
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
    const entries = (check.whole_page || check.citations ? placed.sort(([one], [other]) => urgency(one) - urgency(other)) : placed).flat();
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

/** @param {Entry} entry */
function urgency({ claim, changed }) {
  return changed ? -1 : Object.keys(OUTCOMES).indexOf(outcomeOf(claim));
}

/**
 * On a whole page these would bury the claims.
 *
 * @param {Check} check
 * @param {Claim} claim
 */
function isNoise(check, claim) {
  const reviewed = claim.evidence.some((item) => !item.doubtful);
  return (check.whole_page && isUncited(claim)) || (check.whole_page && !claim.ruling && !reviewed && ["not_checkable", "failed"].includes(shown(check, claim).verdict ?? ""));
}

/** @param {Claim} claim */
function isUncited(claim) {
  return claim.reasons.includes("uncited");
}

/**
 * @param {Check} check
 * @returns {Entry["problem"]}
 */
function problemOf({ busy, unheard, error, status }) {
  const warning = busy ? "" : unsaved(unheard);
  const text = `${error ? status : ""} ${warning}`.trim();
  return text ? { text, canRetry: Boolean(warning) || PASSING_ERRORS.includes(error ?? "") } : null;
}

/**
 * @param {Check} check
 * @param {Claim} claim
 * @param {Place} place
 * @returns {Entry}
 */
function entry(check, claim, place) {
  const { id, busy, title, url, checked_at, citations } = check;
  return { id, claim: shown(check, claim), busy, title, url, checked_at, yours: Boolean(check.follows?.key), written: written(check, claim), citations, problem: problemOf(check), ...place };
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
  const problem = problemOf(check);
  const status = problem?.text ?? check.status;
  const unfinished = !busy && claims.some((claim) => claim.unreached);
  const left = claims.filter((claim) => isNoise(check, claim));
  const remarks = left.filter((claim) => claim.verdict === "not_checkable").length;
  const uncited = left.filter(isUncited).length;
  const counts = [[remarks, "with no fact to check"], [uncited, "with no citation"], [left.length - remarks - uncited, "left unchecked"], [elsewhere, "shown under another check"]];
  const unlisted = counts.flatMap((pair) => (pair[0] ? [pair.join(" ")] : []));
  const aside = [unlisted.length && `Not listed: ${unlisted.join(", ")}.`, check.left_out.length && `Left out: ${check.left_out.join(", ")}.`].filter(Boolean).join(" ");
  const done = claims.filter((claim) => claim.verdict).length;
  return { id, label, status, error, busy, done, total: claims.length, aside, brief: whole_page, isFaulty: Boolean(problem), unfinished, canRetry: Boolean(problem?.canRetry), entries };
}
