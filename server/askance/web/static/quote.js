/** A source's text, open at a quote. */

import { element } from "/shared/dom.js";
import { call } from "./api.js";
import { part } from "./parts.js";

/** @import {Claim} from "/shared/protocol.js" */
/** @typedef {{title: string, path: string, passages: {text: string, gap: string | null, page: number | null, quoted: boolean}[]}} Opened */

let shown = "";

/** @param {Opened["passages"]} passages */
export function flowed(passages) {
  return passages.flatMap(({ text, gap, page, quoted }, at) => [
    at ? (gap ?? "\n\n") : "",
    page && page !== passages[at - 1]?.page ? element("small", { className: "page" }, `Page ${page}`) : "",
    quoted ? element("mark", {}, text) : text,
  ]);
}

/**
 * Show the document of the claim's first quote on the desk. One that is not on this machine has a link in the card.
 *
 * @param {string} id
 * @param {Claim | undefined} claim
 */
export async function showQuote(id, claim) {
  const citation = claim?.card.citations.find(({ kind }) => kind !== "review");
  const asked = citation ? `/api/drafts/${id}/passage?${new URLSearchParams({ title: citation.title, quote: citation.quotes[0].text })}` : "";
  if (shown === (shown = asked)) return;
  /** @type {Opened | null} */
  const opened = asked ? await call(asked).catch(() => null) : null;
  if (shown !== asked) return;
  const [holder, others] = [part("desk-source-text"), citation?.quotes.map(({ text }) => text) ?? []];
  part("desk-source").hidden = !opened;
  part("desk-source-title").textContent = opened?.title ?? "";
  holder.replaceChildren(...flowed((opened?.passages ?? []).map((each) => ({ ...each, quoted: each.quoted || others.includes(each.text) }))));
  holder.scrollTop = (holder.querySelector("mark")?.offsetTop ?? 0) - holder.clientHeight / 3;
}
