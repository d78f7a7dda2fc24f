/** Small pieces that several views of the local page use. */

import { byId, element, isWeb } from "/shared/dom.js";
import { tally } from "/shared/icons.js";

/**
 * @typedef {{id: string, checked_at: string, text: string, title: string | null, url: string | null, note: string,
 *   whole_page: boolean, citations: boolean, draft: string | null, running: boolean, stopped: string | null, follows: {key: string | null} | null, tally: Record<string, number>}} Row A check in a list.
 */

/** @param {string} id */
export function part(id) {
  return byId(id, HTMLElement);
}

/** @param {string} message */
export function failure(message) {
  return element("p", { className: "failure" }, message);
}

/**
 * Do it, and put what it returns, or why it failed, in the report. A fault in one field is shown under that field.
 *
 * @param {HTMLElement} report
 * @param {() => Promise<string | void>} work
 */
export async function attempt(report, work) {
  const form = report.closest("form") ?? report.closest("section")?.querySelector("form");
  for (const old of form?.querySelectorAll("label > .failure") ?? []) old.remove();
  for (const field of form?.querySelectorAll("[aria-invalid]") ?? []) field.ariaInvalid = null;
  try {
    const said = await work();
    report.replaceChildren(...(said ? [element("p", {}, said)] : []));
  } catch (error) {
    const { message, field: name = "" } = /** @type {Error & {field?: string}} */ (error);
    const field = form?.elements.namedItem(name.replace(/^remote_/, ""));
    report.replaceChildren(...(field instanceof HTMLElement ? [] : [failure(message)]));
    if (!(field instanceof HTMLElement)) return;
    field.after(element("span", { className: "failure", role: "alert" }, message));
    field.ariaInvalid = "true";
    field.focus();
  }
}

/**
 * Redraw a list only when it changed, so that a button is not replaced under the pointer.
 *
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 */
export function showRows(list, items, draw) {
  const now = JSON.stringify(items);
  if (drawn.get(list) !== now) list.replaceChildren(...items.map(draw));
  drawn.set(list, now);
}

/** @type {WeakMap<HTMLElement, string>} */
const drawn = new WeakMap();

/**
 * A row of a list of things that can be removed or chosen.
 *
 * @param {(Node | string | false)[]} title
 * @param {string} about
 * @param {(HTMLElement | false)[]} buttons
 */
export function item(title, about, ...buttons) {
  return element("li", { className: "item" }, element("div", {}, element("strong", {}, ...title), element("p", { className: "status" }, about)), ...buttons);
}

/** @param {Row} check */
export function checkRow({ id, checked_at, text, title, url, note, whole_page, citations, draft, follows, running, stopped, tally: counts }) {
  const site = isWeb(url) && URL.parse(url)?.hostname.replace(/^www\./, "");
  const about = [when(checked_at), running && "running", stopped?.toLowerCase().slice(0, -1), citations ? "citations" : whole_page && "whole page", follows && (follows.key ? "your wording" : "recheck"), site, draft ?? title].filter(Boolean).join(" · ");
  return element(
    "li",
    { className: "item" },
    element(
      "div",
      {},
      element("a", { href: `#${draft ? "desk" : "history"}/${id}`, className: "excerpt" }, text),
      element("p", { className: "status" }, about),
      note !== "" && element("p", { className: "remark" }, `Note: ${note}`),
    ),
    tally(counts),
  );
}

/** @param {string} moment */
export function when(moment) {
  return new Date(moment).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {string} question
 * @param {string} consequence
 * @param {string} verb
 * @returns {Promise<boolean>}
 */
export function confirmed(question, consequence, verb) {
  const dialog = byId("confirm", HTMLDialogElement);
  [part("confirm-question").textContent, part("confirm-consequence").textContent, part("confirm-yes").textContent] = [question, consequence, verb];
  part("confirm-yes").onclick = () => dialog.close("yes");
  part("confirm-no").onclick = () => dialog.close();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

/** @param {(HTMLElement | false)[]} parts */
export function row(...parts) {
  return element("div", { className: "row" }, ...parts);
}

/**
 * @param {HTMLInputElement} field
 * @param {HTMLButtonElement} button Enter in the field presses it.
 */
export function fieldRow(field, button) {
  field.addEventListener("keydown", (event) => event.key === "Enter" && button.click());
  return row(field, button);
}
