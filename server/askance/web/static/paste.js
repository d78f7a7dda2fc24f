/** The paste box. */

import { byId } from "/shared/dom.js";
import { part } from "./parts.js";
import { Result } from "./result.js";

/** @type {Result | undefined} */
let result;

export function showPaste() {
  result?.draw();
}

/** Only while its fields are in view, so that an earlier text's samples are not used unseen. */
function chatbot() {
  if (!byId("chatbot", HTMLDetailsElement).open) return {};
  return { prompt: byId("prompt", HTMLInputElement).value, samples: [byId("samples", HTMLTextAreaElement).value] };
}

part("paste").onsubmit = (event) => {
  event.preventDefault();
  const details = { depth: byId("depth", HTMLSelectElement).value, ...chatbot() };
  result?.close();
  result = new Result(part("result"));
  result.id = result.reading.start(byId("text", HTMLTextAreaElement).value, details, "Pasted text");
};
