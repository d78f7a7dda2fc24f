/** One check's case file: its result, the reader's note, what a recheck changed, and how it was made. */

import { byId, element, isWeb } from "/shared/dom.js";
import { drafts } from "/shared/drafts.js";
import { call, download, remove } from "./api.js";
import { attempt, checkRow, confirmed, part, showRows, when } from "./parts.js";
import { Result } from "./result.js";

/** @import {Saved} from "/shared/protocol.js" */
/** @import {Row} from "./parts.js" */
/**
 * @typedef {{check: Saved, saved: boolean, note: string, particulars: [string, string][], follows: Row | null, following: Row[],
 *   changes: {text: string, notes: string[]}[] | null, tools: string[] | null}} Case
 */

const note = byId("note", HTMLTextAreaElement);
const report = part("case-report");
/** @type {Result | undefined} */
let result;

/** @param {string} id */
export async function showCase(id) {
  const path = `/api/history/${encodeURIComponent(id)}`;
  part("case").hidden = true;
  /** @type {Case} */
  const file = await call(path);
  const { check } = file;
  part("case").hidden = false;
  report.replaceChildren();
  part("note-report").replaceChildren();
  part("case-title").textContent = check.title || "Checked text";
  const page = isWeb(check.url) ? element("a", { href: check.url, target: "_blank", rel: "noreferrer" }, check.url) : check.url;
  part("case-about").replaceChildren(when(check.checked_at), ...(page ? [" · ", page] : []), ...(check.draft ? [" · ", element("a", { href: `#desk/${id}` }, "Open it on the desk")] : []));
  const draft = `${check.id}/note`;
  note.value = drafts.get(draft)?.text ?? file.note;
  if (note.value !== file.note) part("note-report").append(element("p", {}, "This note is not saved yet."));
  showAround(file);

  let recheck = "";
  const button = byId("recheck", HTMLButtonElement);
  result?.close();
  const shown = (result = new Result(part("case-result"), (message) => {
    if (message.type !== "done" && message.type !== "error") return;
    button.disabled &&= message.id !== recheck;
    if (message.type !== "done" || message.saved === false || location.hash !== `#history/${id}`) return;
    if (message.id === recheck) location.hash = `history/${recheck}`;
    else call(path).then(showAround, () => {});
  }));
  shown.show(check);
  const running = file.following.find((later) => later.running && !later.follows?.key);
  button.disabled = Boolean(running);
  if (running) {
    recheck = running.id;
    call(`/api/history/${recheck}`).then((later) => (later.check.running ? shown.show(later.check) : (location.hash = `history/${recheck}`)), () => {});
  }
  button.onclick = async () => {
    const old = shown.reading.checks.get(check.id);
    if (check.citations && !(await confirmed("Open the pages that this text cites again?", "Each site sees your IP address.", "Open them"))) return;
    button.disabled = true;
    if (old) shown.id = recheck = shown.reading.recheck(old, undefined, check.citations);
  };
  part("case-export").onclick = () => attempt(report, () => download(`/api/history/export?id=${check.id}&format=${byId("case-format", HTMLSelectElement).value}`));
  part("case-delete").onclick = () =>
    attempt(report, async () => {
      const others = part("related").hidden ? "" : " The related checks stay, with their own copy of the text.";
      if (!(await confirmed("Delete this check?", `Its note and rulings go too, and it cannot be undone.${others}`, "Delete"))) return;
      report.replaceChildren("Deleting…");
      await remove(path);
      drafts.delete(draft);
      location.hash = "history";
    });
  const save = () =>
    attempt(part("note-report"), async () => {
      const text = note.value;
      await call(`${path}/note`, { note: text });
      if (drafts.get(draft)?.text === text) drafts.delete(draft);
      return "The note is saved.";
    });
  note.oninput = () => {
    drafts.set(draft, { text: note.value });
    part("note-report").replaceChildren();
  };
  // Leaving the field saves too, so that a note is not lost to a click elsewhere.
  note.onchange = part("note-save").onclick = save;
}

/** @param {Case} file All of it that the end of a run can change. */
function showAround(file) {
  showChanges(file);
  showRelated(file);
  part("particulars").replaceChildren(...file.particulars.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
  // A check is in the history only once its first run has ended.
  for (const id of ["case-export", "case-delete", "note", "note-save"]) part(id).toggleAttribute("disabled", !file.saved);
}

/** @param {Case} file */
function showChanges({ changes, tools, follows }) {
  part("changes").hidden = !changes;
  if (!changes || !follows) return;
  const items = changes.map(({ text, notes }) => element("li", {}, element("strong", {}, text), ...notes.map((line) => element("p", {}, line))));
  part("changes").replaceChildren(
    element("h3", {}, changes.length ? "What changed since " : "No result changed since ", element("a", { href: `#history/${follows.id}` }, when(follows.checked_at))),
    element("ul", {}, ...items),
    ...(tools ?? []).map((line) => element("p", { className: "status" }, line)),
  );
}

/** @param {Case} file */
function showRelated({ follows, following }) {
  const related = [...following, ...(follows ? [follows] : [])];
  part("related").hidden = !related.length;
  showRows(part("related-checks"), related, checkRow);
}
