/** The choice of sources. */

import { byId, element } from "/shared/dom.js";
import { call } from "./api.js";
import { picker } from "./library.js";
import { failure } from "./parts.js";

/**
 * @typedef {{name: string, title: string, gives: string, leaves: string, on: boolean, problem: string | null, detail: string | null}} Choice
 * @typedef {{edition: string, done_bytes: number, total_bytes: number, error: string | null}} Download
 * @typedef {{chosen: boolean, choices: Choice[], editions: {id: string, holds: string}[], downloaded: boolean,
 *   download: Download | null, needs: string | null, suffixes: string[]}} Sources
 * @typedef {(work: () => Promise<unknown>, clears?: boolean) => Promise<void>} Act Does it, reports a failure, and redraws.
 */

/** @type {Map<string, {drawn: string, tile: HTMLElement}>} */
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

  /** @type {Act} */
  async function act(work, clears = true) {
    if (clears) report([]);
    await work().then(refresh).catch((error) => report([failure(error.message)]));
  }

  // A tile is redrawn only when it changed, so that a half-typed address and the focus stay put.
  for (const choice of sources.choices) {
    const drawn = JSON.stringify([choice, choice.name === "kiwix" && [sources.download, sources.downloaded], choice.name === "model" && sources.chosen]);
    const old = tiles.get(choice.name);
    if (old?.drawn === drawn) continue;
    const now = tile(choice, controls(choice, sources, act));
    const focused = old?.tile.contains(document.activeElement);
    if (old) old.tile.replaceWith(now);
    else byId("choices", HTMLElement).append(now);
    if (focused) now.querySelector("button")?.focus();
    tiles.set(choice.name, { drawn, tile: now });
  }
}

/** @param {HTMLElement[]} lines */
function report(lines) {
  byId("source-report", HTMLElement).replaceChildren(...lines);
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
    element("div", { className: "row" }, ...parts),
  );
}

/**
 * @param {Choice} choice
 * @param {Sources} sources
 * @param {Act} act
 * @returns {HTMLElement[]}
 */
function controls({ name, on }, sources, act) {
  /** @type {(label: string, value?: () => string) => HTMLButtonElement} */
  const toggle = (label, value) =>
    element("button", { onclick: () => act(() => call(`/api/sources/${name}`, { on: !on, value: value?.() })) }, label);
  if (name === "library") return picker(sources.suffixes, byId("source-report", HTMLElement), () => act(async () => {}, false));
  if (name === "model") return on ? [] : [toggle(sources.chosen ? "Turn off all but my documents" : "Use the model alone")];
  if (on) return [toggle("Turn off")];
  if (name === "kiwix") return sources.downloaded && !sources.download ? [toggle("Turn on")] : archive(sources, act);
  if (name !== "searxng") return [toggle(name === "links" ? "Follow links" : "Use live Wikipedia")];
  const address = element("input", { type: "url", placeholder: "http://localhost:8888", ariaLabel: "Address of your SearXNG" });
  const button = toggle("Use it", () => address.value);
  address.onkeydown = (event) => event.key === "Enter" && button.click();
  return [address, button];
}

/**
 * @param {Sources} sources
 * @param {Act} act
 */
function archive({ download, editions, needs }, act) {
  if (needs) return [element("p", {}, needs)];
  if (download && !download.error) {
    const [done, total] = [download.done_bytes, download.total_bytes].map((bytes) => Math.round(bytes / 1e6).toLocaleString());
    const bar = element("progress", { ariaLabel: "Download", ...(download.total_bytes && { value: download.done_bytes / download.total_bytes }) });
    return [bar, element("p", { className: "status" }, download.total_bytes ? `${done} of ${total} MB` : "Asking Kiwix for its newest file…")];
  }
  const size = element("select", { ariaLabel: "Size" }, ...editions.map(({ id, holds }) => element("option", { value: id }, holds)));
  const start = element("button", { onclick: () => act(() => call("/api/archives", { edition: size.value })) }, download ? "Resume" : "Download");
  if (!download?.error) return [size, start];
  size.value = download.edition;
  return [Object.assign(failure(download.error), { role: "alert" }), size, start];
}
