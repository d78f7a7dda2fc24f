/** The part of a card that shows how the model was questioned. */

import { element } from "./dom.js";

/** @import {Claim, Probe} from "./protocol.js" */

const ANSWERS = { supports: "agrees", contradicts: "clashes", related: "neither" };
const PUBLISHED = ["U_S", "U_R", "U_A", "U_E", "U_P", "U_V", "U_RV", "U_GC"];

/**
 * Folded where a source gave the rating, since the model's guesses then had no part in it.
 *
 * @param {Claim} claim
 */
export function interrogation(claim) {
  if (!claim.probes.length) return null;
  return element(
    "details",
    { className: "questioning", open: claim.basis !== "sources" || "U_S" in claim.scores },
    element("summary", {}, "How the model was questioned"),
    element("p", { className: "note" }, "It answered without seeing the claim."),
    ...claim.probes.map(probe),
    doubt(claim),
  );
}

/** @param {Claim} claim */
function doubt({ uncertainty, scores }) {
  if (uncertainty === null) return null;
  const published = PUBLISHED.filter((name) => name in scores).map((name) => `${name}\u00a0${scores[name].toFixed(2)}`);
  const line = `Uncertainty from this questioning: ${uncertainty.toFixed(2)}, on a scale of 0 to 1.`;
  return element("p", { className: "note" }, line, published.length > 0 && ` The IUQ paper's scores, higher is worse: ${published.join(" · ")}`);
}

/** @param {Probe} asked */
function probe(asked) {
  const answers = asked.answers.map((answer, index) =>
    element("li", {}, element("span", { className: `tag ${ANSWERS[asked.stances[index]]}` }, ANSWERS[asked.stances[index]]), answer),
  );
  return element("div", { className: "probe" }, element("p", {}, asked.text), element("ul", {}, ...answers));
}
