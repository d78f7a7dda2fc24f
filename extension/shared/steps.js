/** What a card offers for a claim that no source settled: a look-up on Wikipedia, or a source of the reader's own. */

import { element, isWeb, note, scrollToShow } from "./dom.js";
import { drafts } from "./drafts.js";
import { MAX_SOURCE_TEXT } from "./protocol.js";

/** @import {Surface} from "./card.js" */
/** @import {Entry} from "./reading.js" */

const BY_TAB = "Open the source in a tab, right-click it and choose “Check against this page”. Or paste its text.";

/**
 * @param {Entry} entry
 * @param {Surface} surface
 */
export function nextSteps({ id, claim, citations }, { act, home }) {
  const steps = claim.card.next_steps;
  if (!steps) return null;
  const [target, [alias]] = [{ id, key: claim.key }, steps.cited];
  const draft = `${id}/${claim.key}/source`;
  const field = element("textarea", { rows: 3, required: true, maxLength: MAX_SOURCE_TEXT / 2, value: drafts.get(draft)?.text ?? "" });
  field.oninput = () => {
    drafts.set(draft, { text: field.value });
    field.setCustomValidity(/^\s*https?:\S+\s*$/.test(field.value) ? "Askance does not open this address. Paste the page’s text." : "");
  };
  const form = element(
    "form",
    { hidden: !field.value },
    element("label", {}, globalThis.chrome?.runtime?.id ? BY_TAB : "Paste the source’s text.", field),
    element("button", { className: "primary" }, "Check against it"),
    !citations && element("a", { href: `${home}#library`, target: "_blank" }, "Add a file to your library"),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    drafts.delete(draft);
    act({ type: "supply", id, sources: [{ text: field.value, alias }] });
  };
  const add = element("button", { name: "add-source", ariaExpanded: String(!form.hidden) }, alias ? "Supply it" : "Add a source");
  add.onclick = () => {
    add.ariaExpanded = String(!form.toggleAttribute("hidden"));
    act({ type: "await-source", id, alias });
    field.focus({ preventScroll: true });
    scrollToShow(form);
  };
  const opens = steps.cited.filter(isWeb).map((url) => {
    const onclick = () => act({ type: "await-source", id, alias: url });
    return element("p", {}, element("a", { href: url, target: "_blank", rel: "noreferrer", className: "cited", onclick }, `Open ${URL.parse(url)?.hostname} in a tab`));
  });
  const lookUp = !citations && steps.sends && element("button", { name: "look-up", onclick: () => act({ type: "look-up", ...target }) }, "Look it up on Wikipedia this once");
  const offers = element("div", { className: "candidates" }, lookUp || null, (!citations || Boolean(alias)) && add);
  return offers.hasChildNodes() ? element("div", { className: "steps" }, ...opens, offers, lookUp ? note(steps.sends ?? "") : null, form) : null;
}
