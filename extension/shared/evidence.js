/** The part of a card that shows the sources: quotes, published fact-checks, and which sources were tried. */

import { element, isWeb } from "./dom.js";

/** @import {Card, Citation} from "./protocol.js" */

/**
 * @param {Card} card
 * @param {string} home The local page, which shows a quote from the library in its document.
 */
export function evidence({ citations, outages, searched, unsourced, lookup }, home) {
  return [
    ...citations.map((citation) => (citation.kind === "review" ? review(citation) : quotation(citation, home))),
    ...outages.map(({ state, detail }) => element("p", { className: "unavailable" }, element("strong", {}, state), `, ${detail}`)),
    searched && element("p", { className: "searched" }, searched),
    unsourced && element("p", { className: "searched" }, `${unsourced} `, linked(`${home}#sources`, "Choose sources")),
    lookup && element("p", { className: "lookup" }, linked(lookup.link, lookup.text)),
  ];
}

/**
 * @param {Citation} citation
 * @param {string} home
 */
function quotation({ kind, lead, quotes, title, details, link, in_library }, home) {
  const blocks = quotes.flatMap(({ text, labelled }) => [element("blockquote", {}, text), labelled ? element("p", {}, labelled) : null]);
  const inLibrary = in_library ? `${home}#passage/${new URLSearchParams({ title, quote: quotes[0].text })}` : null;
  return element("figure", { className: kind }, ...blocks, element("figcaption", {}, `${lead} · `, linked(link ?? inLibrary, title), after(details)));
}

/** @param {Citation} citation */
function review({ lead, quotes, title, details, link }) {
  return element(
    "figure",
    { className: "review" },
    element("p", {}, `${lead}:`),
    element("blockquote", {}, quotes[0].text),
    element("figcaption", {}, linked(link, link ? "Read the fact-check" : title), after(details)),
  );
}

/**
 * @param {string | null} url
 * @param {string} words
 */
function linked(url, words) {
  return isWeb(url) ? element("a", { href: url, target: "_blank", rel: "noreferrer" }, words) : words;
}

/** @param {string[]} details */
function after(details) {
  return details.map((detail) => `, ${detail}`).join("");
}
