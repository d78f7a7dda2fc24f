/** The paste box. Its text and its latest check are found again after a reload. */

import { byId } from "/shared/dom.js";
import { drafts } from "/shared/drafts.js";
import { call } from "./api.js";
import { part } from "./parts.js";
import { Result } from "./result.js";

const fields = { depth: byId("depth", HTMLSelectElement), text: byId("text", HTMLTextAreaElement), prompt: byId("prompt", HTMLInputElement), samples: byId("samples", HTMLTextAreaElement) };
/** @type {Result | undefined} */
let result;

export async function showPaste() {
  for (const [name, field] of Object.entries(fields)) field.value = drafts.get("paste")?.[name] ?? field.value;
  const id = sessionStorage.getItem("pasted");
  if (result) return result.refresh();
  const file = id && (await call(`/api/history/${id}`).catch(() => null));
  if (file && !result) (result = new Result(part("result"))).show(file.check);
}

/** Only while its fields are in view, so that an earlier text's samples are not used unseen. */
function chatbot() {
  return byId("chatbot", HTMLDetailsElement).open ? { prompt: fields.prompt.value, samples: [fields.samples.value] } : {};
}

part("paste").oninput = () => drafts.set("paste", Object.fromEntries(Object.entries(fields).map(([name, { value }]) => [name, value])));
part("paste").onsubmit = (event) => {
  event.preventDefault();
  const details = { depth: fields.depth.value, ...chatbot() };
  result?.close();
  result = new Result(part("result"));
  result.id = result.reading.start(fields.text.value, details, "Pasted text");
  sessionStorage.setItem("pasted", result.id);
};
