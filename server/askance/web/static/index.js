/** The local page: the paste box, downloads, pairing and recent checks. */

import { icon } from "/shared/card.js";
import { byId, element } from "/shared/dom.js";
import { orders } from "/shared/protocol.js";
import { call, key } from "./api.js";
import { follow } from "./result.js";
import { showSources } from "./sources.js";

/** @import {Sources} from "./sources.js" */

/**
 * @typedef {{quick: boolean, ready: boolean, step: string | null, done_bytes: number, total_bytes: number,
 *   error: string | null}} Models
 * @typedef {{code: string, origin: string}} Applicant
 * @typedef {{id: string, checked_at: string, text: string, title: string | null, marks: string[]}} Recent
 * @typedef {{models: Models, extension: string, paired: number, waiting: Applicant[], sources: Sources,
 *   recent: Recent[]}} State
 */

const POLL_MS = 1000;

/** @param {string} id */
const part = (id) => byId(id, HTMLElement);

/** @param {Error | null} error */
function showProblem(error) {
  part("problem").hidden = !error;
  if (error && part("problem").textContent !== error.message) part("problem").textContent = error.message;
}

/** @param {Models} models */
function showModels({ quick, ready, step, done_bytes, total_bytes, error }) {
  const amount = `${(done_bytes / 1e9).toFixed(1)} of ${(total_bytes / 1e9).toFixed(1)} GB${step ? ` (${step})` : ""}.`;
  part("download").hidden = ready;
  byId("progress", HTMLProgressElement).value = done_bytes / total_bytes;
  part("download-status").textContent = error ?? `${amount} ${quick ? "Quick checks work already." : ""}`;
  part("retry").hidden = !error;
}

/** @param {Applicant} applicant */
function applicantRow({ code, origin }) {
  /** @param {boolean} approve */
  const decide = (approve) => () => call(`/api/pairing/${code}`, { approve }).then(refresh, showProblem);
  return element(
    "div",
    { className: "row" },
    element("span", { className: "code" }, code),
    element("button", { className: "primary", onclick: decide(true) }, "Approve"),
    element("button", { onclick: decide(false) }, "Refuse"),
    element("span", { className: "status" }, origin),
  );
}

/** @param {Recent} check */
function recentRow({ id, checked_at, text, title, marks }) {
  const when = new Date(checked_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const onclick = () => {
    follow(orders.resume(id), key);
    part("paste").scrollIntoView();
  };
  return element(
    "button",
    { onclick, title: title ?? "" },
    element("time", {}, when),
    element("span", { className: "text" }, text),
    element("span", {}, ...marks.map(icon)),
  );
}

/**
 * Redraw a list only when it changed, so that a button is not replaced under the pointer.
 *
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} row
 */
function showRows(list, items, row) {
  const drawn = JSON.stringify(items);
  if (list.dataset.drawn !== drawn) list.replaceChildren(...items.map(row));
  list.dataset.drawn = drawn;
  list.closest("section")?.toggleAttribute("hidden", !items.length);
}

async function refresh() {
  /** @type {State} */
  const state = await call("/api/state");
  showModels(state.models);
  showRows(part("applicants"), state.waiting, applicantRow);
  showRows(part("recent"), state.recent, recentRow);
  if (part("folder").textContent !== state.extension) part("folder").textContent = state.extension;
  part("paired").hidden = !state.paired;
  showSources(state.sources, refresh);
}

/** Only while its fields are in view, so that an earlier text's samples are not used unseen. */
function chatbot() {
  if (!byId("chatbot", HTMLDetailsElement).open) return {};
  return { prompt: byId("prompt", HTMLInputElement).value, samples: [byId("samples", HTMLTextAreaElement).value] };
}

async function poll() {
  if (!document.hidden) await refresh().then(() => showProblem(null), showProblem);
  setTimeout(poll, POLL_MS);
}

part("retry").onclick = () => call("/api/downloads", {}).then(refresh, showProblem);
part("paste").onsubmit = (event) => {
  event.preventDefault();
  const details = { depth: byId("depth", HTMLSelectElement).value, ...chatbot() };
  follow(orders.check(byId("text", HTMLTextAreaElement).value, details), key);
};
poll();
