/** What a card shows of the sources: quotes, published fact-checks, and which sources were tried. */

import { element, isWeb } from "./dom.js";

/** @import {Claim, Evidence, Searched} from "./protocol.js" */

const STANCES = { supports: "Supports", contradicts: "Contradicts", related: "Related, but does not settle it" };

/**
 * @param {Claim} claim
 * @param {string} home The local page, which shows a quote from the library in its document.
 */
export function evidence(claim, home) {
  const reviews = claim.evidence.filter((item) => item.source === "published");
  const quotes = claim.evidence.filter((item) => !reviews.includes(item));
  const decisive = quotes.filter((item) => item.stance !== "related");
  const searched = claim.sources.filter((source) => source.status !== "unavailable").map((source) => source.label);
  return [
    ...together(decisive.length ? decisive : quotes.slice(0, 1)).map((items) => quotation(items, home)),
    ...reviews.filter((item) => !item.doubtful || !decisive.length).map(review),
    ...claim.sources.filter((source) => source.reason).map(failure),
    searched.length > 0 && element("p", { className: "searched" }, `Searched: ${searched.join(", ")}.`),
    !claim.sources.length && claim.verdict === "unverified" && unsourced(home),
  ];
}

/**
 * Quotes from one place take their stance together, and one of them alone may not.
 *
 * @param {Evidence[]} items
 */
function together(items) {
  /** @type {Map<string, Evidence[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = JSON.stringify([item.stance, item.source, item.title, item.url, item.page, item.date]);
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return [...groups.values()];
}

/**
 * @param {Evidence[]} items
 * @param {string} home
 */
function quotation(items, home) {
  const [item] = items;
  const quotes = items.flatMap(({ quote, reading }) => [element("blockquote", {}, quote), reading ? element("p", {}, `With its labels: ${reading}`) : null]);
  const inLibrary = item.source === "library" ? `${home}#passage/${new URLSearchParams({ title: item.title, quote: item.quote })}` : undefined;
  const caption = [`${STANCES[item.stance]} · `, linked(item.link ?? inLibrary, item.title), item.page !== null && `, page ${item.page}`, dated(item)];
  return element("figure", { className: item.stance }, ...quotes, element("figcaption", {}, ...caption));
}

/**
 * The rating is the publisher's, of the claim as they worded it, so both are shown as theirs. Beside a claim that may be
 * another one, it would mislead.
 *
 * @param {Evidence} item
 */
function review(item) {
  const who = `${item.doubtful ? "Perhaps related, a claim that was" : "A like claim was already"} checked${item.publisher ? ` by ${item.publisher}` : ""}`;
  return element(
    "figure",
    { className: "review" },
    element("p", {}, who, ...(item.rating && !item.doubtful ? [", rated ", element("strong", {}, `“${item.rating}”`)] : []), ":"),
    element("blockquote", {}, item.quote),
    element("figcaption", {}, linked(item.link, item.link ? "Read the fact-check" : item.title), dated(item)),
  );
}

/** @param {string} home */
function unsourced(home) {
  return element("p", { className: "searched" }, "No source was searched. ", linked(`${home}#sources`, "Choose sources"));
}

/** @param {Searched} source */
function failure({ label, status, reason }) {
  const state = element("strong", {}, status === "unavailable" ? "Source unavailable" : "Partly unavailable");
  return element("p", { className: "unavailable" }, state, `, ${label}: ${reason}.`);
}

/**
 * @param {string | undefined} url
 * @param {string} words
 */
function linked(url, words) {
  return isWeb(url) ? element("a", { href: url, target: "_blank", rel: "noreferrer" }, words) : words;
}

/** @param {Evidence} item */
function dated({ date }) {
  return date !== null && `, ${date}`;
}
