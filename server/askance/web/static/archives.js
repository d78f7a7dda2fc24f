/** The offline Wikipedia's tile: fetching an edition, choosing among those that are here, and a file of the reader's own. */

import { element } from "/shared/dom.js";
import { call, remove } from "./api.js";
import { confirmed, failure, fieldRow, row } from "./parts.js";

/** @import {Act, Choice, Download, Sources} from "./sources.js" */

const bar = element("progress", { ariaLabel: "Download" });
const arrived = element("p", { className: "status" });

/** @param {Download | null} download */
export function showProgress(download) {
  if (download?.total_bytes) bar.value = download.done_bytes / download.total_bytes;
  else bar.removeAttribute("value");
  arrived.textContent = download?.total_bytes ? `${megabytes(download.done_bytes)} of ${megabytes(download.total_bytes)}` : "Asking Kiwix for its newest file…";
}

/**
 * @param {Choice} choice
 * @param {Sources} sources
 * @param {Act} act
 * @param {HTMLButtonElement} turnOff
 * @returns {HTMLElement[]}
 */
export function archives({ on, kept }, { archives: files, download, editions, needs }, act, turnOff) {
  /** @type {(label: string, work: () => Promise<unknown>, about?: string) => HTMLButtonElement} */
  const button = (label, work, about) => element("button", { ariaLabel: about && `${label} ${about}`, onclick: () => act(async () => void (await work())) }, label);
  /** @param {string} value */
  const use = (value) => call("/api/sources/kiwix", { on: true, value });
  if (needs) return [element("p", {}, needs.replaceAll("`", "")), row(on && turnOff)];
  if (download && !download.error) return [bar, row(arrived, button("Stop", () => remove("/api/archives")), on && turnOff)];
  const listed = files.map(({ name, path, bytes, is_whole }) => {
    const erase = async () => (await confirmed(`Delete ${name}?`, "You can download it again.", "Delete")) && remove(`/api/archives/${encodeURIComponent(name)}`);
    const about = element("p", {}, `${name.replace(/\.part$/, "")}, ${megabytes(bytes)}${is_whole ? "" : ", unfinished: download it again to go on"}`);
    return row(about, is_whole && !(on && path === kept) && button("Use", () => use(path), name), button("Delete", erase, name));
  });
  const size = element("select", { ariaLabel: "Size" }, ...editions.map(({ id, holds }) => element("option", { value: id, selected: id === download?.edition }, holds)));
  const own = element("input", { type: "text", placeholder: "Path of your ZIM", ariaLabel: "Path of your ZIM file" });
  own.value = files.some(({ path }) => path === kept) ? "" : (kept ?? "");
  return [
    ...listed,
    ...(download?.error ? [Object.assign(failure(download.error), { role: "alert" })] : []),
    row(size, button(download ? "Resume" : "Download", () => call("/api/archives", { edition: size.value }))),
    fieldRow(own, button("Use this file", () => (own.value.trim() ? use(own.value) : Promise.reject(new Error("Give the whole path of a .zim file on this machine."))))),
    ...(on ? [row(turnOff)] : []),
  ];
}

/** @param {number} bytes */
function megabytes(bytes) {
  return `${Math.round(bytes / 1e6).toLocaleString()} MB`;
}
