/** The library: its files, adding and removing them, and a quote shown in its document. */

import { byId, element, setText } from "/shared/dom.js";
import { drafts } from "/shared/drafts.js";
import { call, callConfirmed, remove } from "./api.js";
import { attempt, confirmed, counted, failure, item, part, showRows } from "./parts.js";
import { flowed } from "./quote.js";

/** @typedef {{id: number, name: string, path: string, passages: number, reviews: number, gone: boolean, kept: boolean, earlier_reader: boolean}} Entry */

const MAX_SHOWN = 200;

const filter = byId("library-filter", HTMLInputElement);
const report = part("library-report");
/** @type {Entry[]} */
let entries = [];

export async function showLibrary() {
  filter.value = drafts.get("library")?.filter ?? "";
  entries = (await call("/api/library")).files.reverse();
  draw();
}

/** @param {string[]} suffixes */
export function offerAdding(suffixes) {
  if (!part("library-add").firstChild) part("library-add").append(...picker(suffixes, report, showLibrary));
}

function draw() {
  const matching = entries.filter(({ path }) => path.toLowerCase().includes(filter.value.trim().toLowerCase()));
  const cut = matching.length > MAX_SHOWN ? `; the newest ${MAX_SHOWN} are listed` : "";
  setText(part("library-count"), entries.length ? `${counted(matching.length, "file")}${cut}` : "The library is empty.");
  filter.hidden = !entries.length;
  showRows(part("files"), matching.slice(0, MAX_SHOWN), row);
}

/** @param {Entry} entry */
function row({ id, name, path, passages, reviews, gone, kept, earlier_reader: isEarlier }) {
  const holds = [passages > reviews && counted(passages - reviews, "passage"), reviews && counted(reviews, "fact-check")];
  const about = [...holds, kept ? "added on this page" : path, gone && "the file is gone, and its copy is still searched", isEarlier && "read by an earlier version"];
  const onclick = () =>
    attempt(report, async () => {
      if (!(await confirmed(`Remove ${name} from the library?`, "Your own file is left alone, and saved checks keep their quotes from it.", "Remove"))) return;
      await remove(`/api/library/${id}`).then(showLibrary);
      return `Removed ${name}.`;
    });
  return item([name], about.filter(Boolean).join(" · "), element("button", { onclick, ariaLabel: `Remove ${name}` }, "Remove"));
}

/**
 * @param {string[]} suffixes
 * @param {HTMLElement} told Where the outcome of each file is shown.
 * @param {() => unknown} onAdded
 */
export function picker(suffixes, told, onAdded) {
  const input = element("input", { type: "file", multiple: true, accept: suffixes.join(), hidden: true });
  input.onchange = async () => {
    /** @type {HTMLElement[]} */
    const lines = [];
    for (const file of [...(input.files ?? [])]) {
      told.replaceChildren(...lines, element("p", {}, `Reading ${file.name}…`));
      const added = callConfirmed(`/api/library?name=${encodeURIComponent(file.name)}`, file, (question) => confirmed(question, "To keep both, cancel and rename the new one.", "Replace"));
      lines.push(await added.then((entry) => element("p", {}, entry ? (entry.note?.includes("not added again") ? entry.note : `Added ${file.name}. ${entry.note ?? ""}`.trim()) : `${file.name} was not added.`), (error) => failure(`Skipped: ${error.message}`)));
    }
    told.replaceChildren(...lines);
    input.value = "";
    onAdded();
  };
  return [input, element("button", { onclick: () => input.click() }, "Add documents…")];
}

/** @param {string} asked The quote and its document's title, as a query string. */
export async function showPassage(asked) {
  part("passage").hidden = true;
  /** @type {import("./quote.js").Opened} */
  const { title, path, passages } = await call(`/api/library/passage?${new URLSearchParams(asked)}`);
  part("passage").hidden = false;
  [part("passage-title").textContent, part("passage-path").textContent] = [title, path];
  part("passage-text").replaceChildren(...flowed(passages));
  part("passage-text").querySelector("mark")?.scrollIntoView({ block: "center" });
}

filter.oninput = () => {
  drafts.set("library", { filter: filter.value });
  draw();
};
