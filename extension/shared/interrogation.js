/** The part of a card that shows how the model was questioned. */

import { element, note } from "./dom.js";

/** @import {Questioning} from "./protocol.js" */

/** @param {Questioning} questioning */
export function interrogation({ probes, scores, is_open }) {
  if (!probes.length) return null;
  return element(
    "details",
    { className: "questioning", open: is_open },
    element("summary", {}, "How the model was questioned"),
    note("It answered without seeing the claim."),
    ...probes.map(probe),
    ...scores.map((line) => note(line)),
  );
}

/** @param {Questioning["probes"][number]} asked */
function probe(asked) {
  const answers = asked.answers.map(({ text, tag }) => element("li", {}, element("span", { className: `tag ${tag}` }, tag), text));
  return element("div", { className: "probe" }, element("p", {}, asked.text), element("ul", {}, ...answers));
}
