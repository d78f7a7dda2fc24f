/** The paste box. Its text and its latest check are found again after a reload. */

import { byId } from "/shared/dom.js";
import { drafts } from "/shared/drafts.js";
import { call } from "./api.js";
import { part } from "./parts.js";
import { Result } from "./result.js";

/** @import {Details} from "/shared/protocol.js" */

const SAMPLE = "The Orne dam opened in 1987. Harlow Bay has about 40,000 residents.\n\nShe founded the town’s museum in 1964.";
const SAMPLE_SOURCE = {
  title: "A note on an invented town",
  text: "The Orne dam opened in 1931. The town of Harlow Bay has 40,212 residents. Lena Roth founded the town’s museum in 1964.",
};

const fields = { text: byId("text", HTMLTextAreaElement), prompt: byId("prompt", HTMLInputElement), samples: byId("samples", HTMLTextAreaElement) };
const depth = byId("depth", HTMLSelectElement);
/** @type {Result | undefined} */
let result;

export async function showPaste() {
  for (const [name, field] of Object.entries(fields)) field.value = drafts.get("paste")?.[name] ?? field.value;
  const saved = await call("/api/settings").then((settings) => settings.highlight_depth, () => depth.value);
  depth.value = drafts.get("depth")?.chosen ?? saved;
  const id = sessionStorage.getItem("pasted");
  if (result) return result.refresh();
  const file = id && (await call(`/api/history/${id}`).catch(() => null));
  if (file && !result) (result = new Result(part("result"))).show(file.check);
}

/** Only while its fields are in view, so that an earlier text's samples are not used unseen. */
function chatbot() {
  return byId("chatbot", HTMLDetailsElement).open ? { prompt: fields.prompt.value, samples: [fields.samples.value] } : {};
}

/**
 * @param {string} text
 * @param {Details} details
 * @param {string} label
 */
function check(text, details, label) {
  result?.close();
  result = new Result(part("result"));
  result.id = result.reading.start(text, details, label);
  sessionStorage.setItem("pasted", result.id);
  part("sample-note").hidden = text !== SAMPLE;
}

depth.onchange = () => drafts.set("depth", { chosen: depth.value });
part("paste").oninput = () => drafts.set("paste", Object.fromEntries(Object.entries(fields).map(([name, { value }]) => [name, value])));
part("paste").onsubmit = (event) => {
  event.preventDefault();
  check(fields.text.value, { depth: depth.value, ...chatbot() }, "Pasted text");
};
part("sample-note").textContent = `The sample is invented, and is checked against this note: “${SAMPLE_SOURCE.text}”`;
// It leaves the box alone, which may hold the reader's own text.
part("sample").onclick = () => check(SAMPLE, { depth: "quick", sources: [SAMPLE_SOURCE] }, "A sample");
