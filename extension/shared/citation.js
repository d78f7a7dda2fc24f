/** A claim's result as plain text that can be pasted into a draft. */

import { element, isWeb } from "./dom.js";

/** @import {Entry} from "./reading.js" */

/** @param {Entry} entry */
export function citation({ claim, title, url, checked_at, yours, written }) {
  const page = [title, isWeb(url) && url].filter(Boolean).join(", ");
  const origin = page && ` (${page})`;
  const [ours, theirs] = [claim.text, written].map((text) => text.trim().replace(/\s+/g, " "));
  const how = yours ? "This is my own wording" : claim.gaps.some(({ answer }) => answer) ? "Reworded with my answer to a question" : "Reworded for checking";
  const decisive = claim.card.citations.filter(({ kind }) => kind === "supports" || kind === "contradicts" || (kind === "related" && claim.mark === "partly"));
  const cited = decisive.map(({ lead, quotes, title: source, details, link }) => {
    const where = [source, ...details, isWeb(link) && link].filter(Boolean).join(", ");
    return `${lead}: ${quotes.map(({ text }) => `“${text}”`).join(" and ")} (${where})`;
  });
  const { ruling } = claim;
  const when = new Date(checked_at ?? Date.now()).toLocaleDateString("en-GB", { dateStyle: "long" });
  return [
    `Claim: “${claim.text}”${origin}`,
    ...(ours === theirs ? [] : [`${how}. As written: “${theirs}”`]),
    `${claim.headline}.${cited.length ? "" : " This is no finding on whether the claim is true."}`,
    ...claim.card.corrections,
    ...cited,
    ...(ruling ? [`My own ruling: ${ruling.finding === "unsure" ? "unsettled" : ruling.finding}. ${ruling.note}`.trim()] : []),
    `Checked with Askance on ${when}.`,
  ].join("\n");
}

/**
 * @param {string} text
 * @param {Element} holder Where a field may stand for a moment: a page without HTTPS has no clipboard API.
 */
export async function copy(text, holder) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const field = holder.appendChild(element("textarea", { className: "spoken", value: text }));
    field.focus({ preventScroll: true });
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    return copied;
  }
}
