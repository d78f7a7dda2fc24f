/** The foot of a card: edit and recheck, go deep, overrule, cite and cancel. It outlives the card's redrawing. */

import { citation, copy } from "./citation.js";
import { element, scrollToShow } from "./dom.js";

/** @import {Surface} from "./card.js" */
/** @import {Entry} from "./reading.js" */

const MAX_CLAIM = 1200;
const MAX_NOTE = 10_000;
const FINDINGS = { true: "True", false: "False", unsure: "Unsettled" };
const SAID_MS = 4000;

/** @type {Map<string, string>} What was typed and not sent, which outlives a card that a stray click closed. */
const drafts = new Map();

export class Tools {
  /** @type {Entry | undefined} */
  #entry;
  #form = element("div", { className: "form" });
  #said = element("p", { className: "said", ariaLive: "polite" });

  /** @param {Surface} surface */
  constructor({ act, inPage }) {
    this.act = act;
    this.inPage = inPage;
    this.buttons = {
      edit: this.#opener("Edit", "Edit the claim and recheck it", (entry) => this.#editing(entry)),
      deep: this.#button("Go deep", "Question the model in depth; slow", (entry) => act({ type: "deepen", ...target(entry) })),
      overrule: this.#opener("Overrule", "Record your own ruling, with a note", (entry) => this.#ruling(entry)),
      cite: this.#button("Cite", "Copy as a citation", (entry) => this.#cite(entry)),
      reveal: this.#button("Show", "Show it in the page", (entry) => act({ type: "reveal", ...target(entry) })),
      cancel: this.#button("Cancel", "", ({ id, claim }) => act({ type: "cancel", id, key: claim.deepening ? claim.key : undefined })),
    };
    for (const [name, button] of Object.entries(this.buttons)) button.name = name;
    const row = element("div", { className: "buttons" }, ...Object.values(this.buttons));
    this.element = element("div", { className: "tools" }, row, this.#form, this.#said);
  }

  /** @param {Entry} entry */
  show(entry) {
    this.#entry = entry;
    const { claim, changed, marked } = entry;
    const { edit, deep, overrule, cite, reveal, cancel } = this.buttons;
    const judged = ["supported", "contradicted", "disputed", "unverified"].includes(claim.verdict ?? "");
    this.element.hidden = Boolean(changed);
    edit.hidden = overrule.hidden = !claim.verdict;
    cite.hidden = !judged && !claim.ruling;
    deep.hidden = !judged || claim.probed === "deep";
    // It keeps its place, so that a second click lands on nothing else.
    deep.ariaDisabled = claim.deepening ? "true" : null;
    reveal.hidden = !marked || Boolean(this.inPage);
    cancel.hidden = !claim.deepening && !(entry.busy && !claim.verdict);
    cancel.textContent = claim.deepening ? "Going deep… Cancel" : "Cancel the check";
    overrule.textContent = claim.ruling ? "Change ruling" : "Overrule";
  }

  /**
   * @param {string} label
   * @param {string} title
   * @param {(entry: Entry) => void} run
   */
  #button(label, title, run) {
    return element("button", { type: "button", className: "quiet", title, onclick: () => this.#entry && run(this.#entry) }, label);
  }

  /**
   * @param {string} label
   * @param {string} title
   * @param {(entry: Entry) => HTMLFormElement} make
   */
  #opener(label, title, make) {
    const button = this.#button(label, title, (entry) => {
      const wasOpen = button.ariaExpanded === "true";
      this.#close();
      if (wasOpen) return;
      button.ariaExpanded = "true";
      const form = this.#form.appendChild(make(entry));
      const [field, draft] = [form.querySelector("textarea"), `${entry.id}/${entry.claim.key}/${label}`];
      if (field) field.value = drafts.get(draft) ?? field.value;
      form.addEventListener("input", () => drafts.set(draft, field?.value ?? ""));
      form.addEventListener("submit", () => drafts.delete(draft));
      /** @type {HTMLElement | null} */ (this.#form.querySelector("input:checked") ?? this.#form.querySelector("input, textarea"))?.focus({ preventScroll: true });
      scrollToShow(this.#form);
    });
    button.ariaExpanded = "false";
    return button;
  }

  #close() {
    for (const button of [this.buttons.edit, this.buttons.overrule]) {
      if (button.ariaExpanded === "true") button.focus({ preventScroll: true });
      button.ariaExpanded = "false";
    }
    this.#form.replaceChildren();
  }

  /**
   * @param {string} label
   * @param {() => void} submit
   * @param {(HTMLElement | null)[]} fields
   * @param {HTMLElement | null} [extra]
   */
  #formOf(label, submit, fields, extra = null) {
    const back = element("button", { type: "button", onclick: () => this.#close() }, "Back");
    const form = element("form", {}, ...fields, element("button", { className: "primary" }, label), extra, back);
    form.onsubmit = (event) => {
      event.preventDefault();
      submit();
      this.#close();
    };
    form.onkeydown = (event) => {
      if (event.key === "Escape") {
        event.stopPropagation();
        this.#close();
      } else if (event.key === "Enter" && !event.shiftKey && !event.isComposing && event.target instanceof HTMLTextAreaElement) {
        event.preventDefault();
        form.requestSubmit();
      }
    };
    return form;
  }

  /** @param {Entry} entry */
  #editing(entry) {
    const field = element("textarea", { rows: 3, required: true, maxLength: MAX_CLAIM, value: entry.claim.text });
    const hint = element("p", { className: "note" }, "The result appears below. The mark stays that of the text as written.");
    const submit = () => this.act({ type: "reword", ...target(entry), text: field.value });
    return this.#formOf("Recheck", submit, [element("label", {}, "The claim, in your words", field), hint]);
  }

  /** @param {Entry} entry */
  #ruling(entry) {
    const { ruling } = entry.claim;
    const radios = Object.keys(FINDINGS).map((value) => element("input", { type: "radio", name: "finding", required: true, value, checked: value === ruling?.finding }));
    const choices = Object.values(FINDINGS).map((words, at) => element("label", {}, radios[at], words));
    const note = element("textarea", { rows: 2, maxLength: MAX_NOTE, value: ruling?.note ?? "" });
    /** @param {string | null} finding */
    const rule = (finding) => this.act({ type: "rule", ...target(entry), finding, note: note.value });
    const withdraw = () => {
      rule(null);
      this.#close();
    };
    return this.#formOf(
      "Save ruling",
      () => rule(radios.find((radio) => radio.checked)?.value ?? null),
      [element("fieldset", {}, element("legend", {}, "In your judgement, the claim is"), ...choices), element("label", {}, "Your note", note)],
      ruling ? element("button", { type: "button", onclick: withdraw }, "Withdraw") : null,
    );
  }

  /** @param {Entry} entry */
  async #cite(entry) {
    const copied = await copy(citation(entry), this.element);
    this.buttons.cite.focus({ preventScroll: true });
    this.#said.textContent = copied ? "The citation is copied." : "The browser did not allow copying.";
    setTimeout(() => (this.#said.textContent = ""), SAID_MS);
  }
}

/** @param {Entry} entry */
function target({ id, claim }) {
  return { id, key: claim.key };
}
