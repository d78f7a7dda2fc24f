/** The ways in which a draft and its sources reach the desk: dropped anywhere on the page, picked, or as an address. */

import { byId, element } from "/shared/dom.js";
import { checkDraft, takeFiles } from "./desk.js";
import { failure, part } from "./parts.js";

/** @param {() => Promise<unknown>} work Its failure is shown by the desk's own heading, or else at the top of the page. */
function taking(work) {
  const report = part(part("desk-open").checkVisibility() ? "desk-report" : "report");
  const reading = element("p", {}, "Reading…");
  report.replaceChildren(reading);
  work().then(() => reading.remove(), (error) => report.replaceChildren(failure(error.message)));
}

/** @param {DragEvent} event */
function hasFiles({ dataTransfer }) {
  return Boolean(dataTransfer?.types.includes("Files"));
}

/**
 * A folder gives all the files in it.
 *
 * @param {FileSystemEntry | null} entry
 * @returns {Promise<File[]>}
 */
async function filesIn(entry) {
  if (!entry || entry.name.startsWith(".") || entry.name.startsWith("~$")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject))];
  const [reader, found] = [/** @type {FileSystemDirectoryEntry} */ (entry).createReader(), /** @type {File[]} */ ([])];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found;
    found.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file").map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const loose = items.flatMap(({ entry, file }) => (file && !entry?.isDirectory ? [file] : []));
  taking(async () => {
    const inner = (await Promise.all(items.filter(({ entry }) => entry?.isDirectory).map(({ entry }) => filesIn(entry)))).flat();
    if (!loose.length && !location.hash.startsWith("#desk/")) throw new Error("Drop the draft first, and then its folder of sources.");
    await takeFiles(loose, inner, false);
  });
});

for (const [name, isDraft] of /** @type {const} */ ([["draft", true], ["version", true], ["source", false]])) {
  const input = byId(`${name}-file`, HTMLInputElement);
  part(`${name}-pick`).onclick = () => input.click();
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length) taking(() => (isDraft ? takeFiles(files, [], true) : takeFiles([], files, false)));
  };
}
part("draft-address").onsubmit = (event) => {
  event.preventDefault();
  taking(() => checkDraft(byId("draft-url", HTMLInputElement).value.trim()));
};
