/** Browsers that ask to pair, and those that are paired. */

import { day, element, setText } from "/shared/dom.js";
import { call, remove } from "./api.js";
import { attempt, confirmed, item, part, showRows } from "./parts.js";

/**
 * @typedef {{code: string, origin: string}} Applicant
 * @typedef {{id: string, origin: string, paired_at: string | null}} Browser
 */

/**
 * @param {{waiting: Applicant[], browsers: Browser[], extension: string}} state
 * @param {() => Promise<void>} refresh
 */
export function showBrowsers({ waiting, browsers, extension }, refresh) {
  part("pairing").hidden = !waiting.length;
  showRows(part("applicants"), waiting, (applicant) => applicantRow(applicant, refresh));
  showRows(part("browsers"), browsers, (browser) => browserRow(browser, refresh));
  part("no-browser").hidden = browsers.length > 0;
  part("paired").hidden = !browsers.length;
  setText(part("folder"), extension);
}

/**
 * @param {Applicant} applicant
 * @param {() => Promise<void>} refresh
 */
function applicantRow({ code, origin }, refresh) {
  /** @param {boolean} approve */
  const decide = (approve) => () => attempt(part("report"), () => call(`/api/pairing/${code}`, { approve }).then(refresh));
  return element(
    "div",
    { className: "row" },
    element("span", { className: "code" }, code),
    element("button", { className: "primary", onclick: decide(true) }, "Approve"),
    element("button", { onclick: decide(false) }, "Refuse"),
    element("span", { className: "status" }, origin),
  );
}

/**
 * @param {Browser} browser
 * @param {() => Promise<void>} refresh
 */
function browserRow({ id, origin, paired_at }, refresh) {
  const kind = origin.startsWith("moz-") ? "Firefox" : "Chrome, Edge or Chromium";
  const onclick = () =>
    attempt(part("browsers-report"), async () => {
      if (!(await confirmed(`Unpair ${kind} (${id})?`, "It can check nothing more until you pair it again.", "Unpair"))) return;
      await remove(`/api/browsers/${id}`).then(refresh);
      return `Unpaired ${id}.`;
    });
  const about = [id, paired_at && `paired on ${day(paired_at)}`, origin].filter(Boolean).join(" · ");
  return item([kind], about, element("button", { onclick, ariaLabel: `Unpair ${id}` }, "Unpair"));
}
