/** The choice of sources. */

import { byId, element } from "/shared/dom.js";
import { call } from "./api.js";
import { archives, showProgress } from "./archives.js";
import { picker } from "./library.js";
import { attempt, failure, fieldRow, row } from "./parts.js";

/**
 * @typedef {{name: string, title: string, gives: string, leaves: string, on: boolean, problem: string | null, detail: string | null,
 *   kept: string | null}} Choice
 * @typedef {{edition: string, done_bytes: number, total_bytes: number, error: string | null}} Download
 * @typedef {{chosen: boolean, choices: Choice[], editions: {id: string, holds: string}[], download: Download | null, needs: string | null,
 *   archives: {name: string, path: string, bytes: number, is_whole: boolean}[], suffixes: string[], contact: string, contact_buys: string}} Sources
 * @typedef {(work: () => Promise<string | void>) => Promise<void>} Act Does it, reports how it went in the same tile, and redraws.
 */

/** @type {Map<string, {drawn: string, tile: HTMLElement, report: HTMLElement}>} */
const tiles = new Map();

/**
 * @param {Sources} sources
 * @param {() => Promise<void>} refresh
 */
export function showSources(sources, refresh) {
  byId("sources", HTMLElement).classList.toggle("attention", !sources.chosen);
  byId("sources-title", HTMLElement).textContent = sources.chosen ? "Sources" : "Where should Askance look?";
  const on = sources.choices.filter((choice) => choice.on && !choice.problem);
  byId("sources-on", HTMLElement).textContent = on.map((choice) => choice.title).join(" · ");

  // A tile is redrawn only when it changed, so that a half-typed address and the focus stay put.
  for (const choice of sources.choices) {
    const fetching = sources.download && !sources.download.error;
    const own = { kiwix: fetching || [sources.download, sources.archives], model: sources.chosen, wikipedia: sources.contact }[choice.name];
    const [drawn, old] = [JSON.stringify([choice, own]), tiles.get(choice.name)];
    if (old?.drawn === drawn) continue;
    const report = old?.report ?? element("div", { className: "report", role: "status" });
    /** @type {Act} */
    const act = (work) => attempt(report, work).then(refresh);
    const now = tile(choice, choice.name === "library" ? [row(...picker(sources.suffixes, report, refresh))] : controls(choice, sources, act));
    now.append(report);
    const focused = old?.tile.contains(document.activeElement);
    if (old) old.tile.replaceWith(now);
    else byId("choices", HTMLElement).append(now);
    if (focused) now.querySelector("button")?.focus();
    tiles.set(choice.name, { drawn, tile: now, report });
  }
  showProgress(sources.download);
}

/**
 * @param {Choice} choice
 * @param {HTMLElement[]} parts
 */
function tile({ name, title, gives, leaves, on, problem, detail }, parts) {
  return element(
    "div",
    { className: `choice${on && !problem ? " on" : ""}`, id: `choice-${name}` },
    element("h3", {}, title, on && element("small", {}, problem ? "not working" : "✓ on")),
    problem !== null && failure(problem),
    element("p", {}, gives),
    element("p", { className: "status" }, leaves),
    detail !== null && element("p", {}, element("code", {}, detail)),
    ...parts,
  );
}

/**
 * @param {Choice} choice
 * @param {Sources} sources
 * @param {Act} act
 * @returns {HTMLElement[]}
 */
function controls(choice, sources, act) {
  const { name, on, kept } = choice;
  /** @type {(label: string, value?: () => string) => HTMLButtonElement} */
  const toggle = (label, value) => element("button", { onclick: () => act(async () => void (await call(`/api/sources/${name}`, { on: !on, value: value?.() }))) }, label);
  if (name === "model") return on ? [] : [row(toggle(sources.chosen ? "Turn off all but my documents" : "Use the model alone"))];
  if (name === "kiwix") return archives(choice, sources, act, toggle("Turn off"));
  if (on) return [...(name === "wikipedia" ? contact(sources, act) : []), row(toggle("Turn off"))];
  if (name !== "searxng") return [row(toggle(name === "links" ? "Follow links" : "Use live Wikipedia"))];
  const address = element("input", { type: "url", value: kept ?? "", placeholder: "http://localhost:8888", ariaLabel: "Address of your SearXNG" });
  return [fieldRow(address, toggle("Use it", () => address.value))];
}

/**
 * @param {Sources} sources
 * @param {Act} act
 */
function contact({ contact: value, contact_buys }, act) {
  const field = element("input", { type: "text", value, placeholder: "Optional", ariaLabel: "Your contact for Wikipedia" });
  const save = () => call("/api/settings", { contact: field.value }).then(() => (field.value.trim() ? "Your contact is saved." : "No contact is sent."));
  return [element("p", {}, contact_buys), fieldRow(field, element("button", { onclick: () => act(save) }, "Save contact"))];
}
