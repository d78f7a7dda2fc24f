/** The history's list: search, filters, paging, export, import and deleting all. */

import { byId, setText } from "/shared/dom.js";
import { drafts } from "/shared/drafts.js";
import { call, download, remove } from "./api.js";
import { attempt, checkRow, confirmed, counted, part, showRows } from "./parts.js";

/** @import {Row} from "./parts.js" */

const TYPING_MS = 200;

const filters = byId("filters", HTMLFormElement);
const file = byId("import-file", HTMLInputElement);
const report = part("history-report");
/** @type {string[]} Where each page up to the one on show starts. */
let starts = [""];
/** @type {string | null} */
let next = null;
let latest = 0;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let typing;

/** @param {Record<string, string>} more */
function parameters(more) {
  const typed = [...new FormData(filters)].map(([name, value]) => [name, String(value).trim()]);
  return new URLSearchParams([...typed, ...Object.entries(more)].filter(([, value]) => value));
}

export async function showHistory() {
  const asked = ++latest;
  /** @type {{checks: Row[], next: string | null, count: number}} */
  const page = await call(`/api/history?${parameters({ after: starts.at(-1) ?? "" })}`);
  // An earlier search can be answered after a later one.
  if (asked !== latest) return;
  if (!page.checks.length && starts.length > 1) return turn(starts.slice(0, -1));
  next = page.next;
  const filtered = parameters({}).size > 0;
  const none = filtered ? "No check matches." : "Nothing has been checked yet.";
  const place = starts.length > 1 || next ? `, page ${starts.length}` : "";
  setText(part("history-count"), page.count ? `${counted(page.count, "check")}${filtered ? " found" : ""}${place}` : none);
  showRows(part("checks"), page.checks, checkRow);
  part("paging").hidden = starts.length === 1 && !next;
  byId("newer", HTMLButtonElement).disabled = starts.length === 1;
  byId("older", HTMLButtonElement).disabled = !next;
  byId("export", HTMLButtonElement).disabled = !page.count;
  setText(part("export"), filtered ? "Export these" : "Export all");
}

/**
 * @param {string[]} to
 * @returns {Promise<void>}
 */
function turn(to) {
  starts = to;
  return attempt(part("search-report"), showHistory);
}

/** The filters as they were before a reload. */
export function restoreFilters() {
  for (const [name, value] of Object.entries(drafts.get("filters") ?? {})) Object.assign(filters.elements.namedItem(name) ?? {}, { value });
}

filters.addEventListener("submit", (event) => event.preventDefault());
filters.oninput = filters.onreset = (/** @type {Event} */ { type }) => {
  drafts.set("filters", type === "reset" ? {} : Object.fromEntries(parameters({})));
  clearTimeout(typing);
  typing = setTimeout(() => turn([""]), TYPING_MS);
};
for (const [id, to] of /** @type {const} */ ([["newer", () => starts.slice(0, -1)], ["older", () => [...starts, next ?? ""]]])) {
  part(id).onclick = () => turn(to()).then(() => part("checks").querySelector("a")?.focus());
}
part("export").onclick = () => attempt(report, () => download(`/api/history/export?${parameters({ format: byId("format", HTMLSelectElement).value })}`));
part("import").onclick = () => file.click();
file.onchange = () =>
  attempt(report, async () => {
    const [chosen] = file.files ?? [];
    const { text } = await call(`/api/history/import?name=${encodeURIComponent(chosen.name)}`, chosen).finally(() => (file.value = ""));
    await turn([""]);
    return text;
  });
part("clear").onclick = () =>
  attempt(report, async () => {
    const { count } = await call("/api/history");
    if (!(await confirmed(`Delete all of your history, ${counted(count, "check")}?`, "Your notes and rulings go too, and it cannot be undone.", "Delete all"))) return;
    report.replaceChildren("Deleting…");
    const { deleted } = await remove("/api/history");
    await turn([""]);
    return `Deleted ${counted(deleted, "check")}.`;
  });
