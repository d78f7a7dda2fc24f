/** A check's list as Markdown, with the problems first. A page's and a source's words stay text in it. */

import { isWeb } from "./dom.js";
import { OUTCOMES, outcomeOf } from "./groups.js";

/** @import {Entry, Group} from "./reading.js" */

/** @param {Group} group */
export function markdown({ label, aside, entries }) {
  const [{ title, url }] = entries;
  const sections = Object.entries(OUTCOMES).flatMap(([outcome, heading]) => {
    const own = entries.filter((entry) => outcomeOf(entry.claim) === outcome);
    return own.length ? [`## ${heading} (${own.length})`, own.map(item).join("\n")] : [];
  });
  return `${[`# ${plain(label)}: ${linked(title || url || "a text", url)}`, ...sections, plain(aside)].filter(Boolean).join("\n\n")}\n`;
}

/** @param {Entry} entry */
function item({ claim, written }) {
  const { card, ruling, cited } = claim;
  const quoted = card.citations.filter(({ kind }) => kind !== "related" || claim.mark === "partly");
  const lines = [
    ...(ruling ? [plain(`${ruling.headline}. ${ruling.note}`)] : []),
    ...card.corrections.map(plain),
    ...quoted.map(({ lead, quotes, title, link }) => `${plain(lead)}: ${quotes.map(({ text }) => `“${plain(text)}”`).join(" and ")} (${linked(title, link)})`),
    ...cited.filter(({ problem }) => problem || !quoted.length).map(({ label, url, problem }) => `Cites ${linked(label, url)}${problem ? `, which was not read: ${plain(problem)}` : ""}.`),
  ];
  return [`- ${plain(written)}`, ...lines.map((line) => `  - ${line}`)].join("\n");
}

/**
 * @param {string} words
 * @param {string | null} url
 */
function linked(words, url) {
  return isWeb(url) ? `[${plain(words)}](<${url.replace(/[<>\\\s]/g, encodeURIComponent)}>)` : plain(words);
}

/** @param {string} text */
function plain(text) {
  return text.replace(/\s+/g, " ").trim().replace(/[\\`*_[\]<>&~|#!$]|^[-+=]|(?<=^\d+)[.)]/g, "\\$&");
}
