/** The foot of a card: edit and recheck, go deep, overrule, cite and cancel. It outlives the card's redrawing. */

import { citation, copy } from "./citation.js";
import { element, scrollToShow, setText } from "./dom.js";
import { draftName, drafts } from "./drafts.js";

/** @import {Surface} from "./card.js" */
/** @import {Entry} from "./reading.js" */

const MAX_CLAIM = 1200;
const MAX_NOTE = 10_000;
const FINDINGS = { true: "True", false: "False", unsure: "Unsettled" };
const SAID_MS = 4000;

export class Tools {
  /** @type {Entry | undefined} */
  #entry;
  #form = element("div", { className: "form" });
  #problem = element("span");
  #said = element("p", { className: "said", ariaLive: "polite" });

  /** @param {Surface} surface */
  constructor({ act, inPage }) {
    this.act = act;
    this.inPage = inPage;
    this.buttons = {
      edit: this.#opener("Edit", "Edit the claim and recheck it", "reword"),
      deep: this.#button("Go deep", "Question the model in depth; slow", (entry) => act({ type: "deepen", ...target(entry) })),
      overrule: this.#opener("Overrule", "Record your own ruling, with a note", "rule"),
      cite: this.#button("Cite", "Copy as a citation", (entry) => this.#cite(entry)),
      reveal: this.#button("Show", "Show it in the page", (entry) => act({ type: "reveal", ...target(entry) })),
      cancel: this.#button("Cancel", "", ({ id, claim }) => act({ type: "cancel", id, key: claim.deepening ? claim.key : undefined })),
    };
    for (const [name, button] of Object.entries(this.buttons)) button.name = name;
    this.retry = this.#button("Try again", "", ({ id }) => act({ type: "retry", id }));
    this.fault = element("p", { className: "fault", role: "alert", hidden: true }, this.#problem, " ", this.retry);
    const row = element("div", { className: "buttons" }, ...Object.values(this.buttons));
    this.element = element("div", { className: "tools" }, this.fault, row, this.#form, this.#said);
  }

  get isOpen() {
    return this.#form.hasChildNodes();
  }

  /** @param {Entry} entry */
  show(entry) {
    // What was typed and never saved is put before the reader again.
    const unsent = this.#entry ? undefined : /** @type {const} */ (["rule", "reword"]).find((type) => drafts.get(draftName({ type, ...target(entry) })));
    if (unsent) this.#open(unsent, entry);
    this.#entry = entry;
    const { claim, changed, marked } = entry;
    const { edit, deep, overrule, cite, reveal, cancel } = this.buttons;
    const judged = ["supported", "contradicted", "disputed", "unverified"].includes(claim.verdict ?? "");
    this.element.hidden = Boolean(changed);
    // In a list, the check's own heading says it.
    this.fault.hidden = !this.inPage || !entry.problem;
    this.retry.hidden = !entry.problem?.canRetry;
    setText(this.#problem, entry.problem?.text ?? "");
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
   * @param {"reword" | "rule"} type
   */
  #opener(label, title, type) {
    const button = this.#button(label, title, (entry) => {
      const wasOpen = button.ariaExpanded === "true";
      this.#close();
      if (wasOpen) return;
      this.#open(type, entry);
      /** @type {HTMLElement | null} */ (this.#form.querySelector("input:checked") ?? this.#form.querySelector("input, textarea"))?.focus({ preventScroll: true });
      scrollToShow(this.#form);
    });
    button.ariaExpanded = "false";
    return button;
  }

  /**
   * @param {"reword" | "rule"} type
   * @param {Entry} entry
   */
  #open(type, entry) {
    this.buttons[type === "rule" ? "overrule" : "edit"].ariaExpanded = "true";
    const name = draftName({ type, ...target(entry) });
    const form = this.#form.appendChild(type === "rule" ? this.#ruling(entry, name) : this.#editing(entry, name));
    if (drafts.get(name)) form.prepend(element("p", { className: "note" }, "This is not saved yet."));
    form.addEventListener("input", () => drafts.set(name, Object.fromEntries([...new FormData(form)].map(([field, value]) => [field, String(value)]))));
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
   * @param {string} name Of its draft.
   * @param {() => void} submit
   * @param {(HTMLElement | null)[]} fields
   * @param {HTMLElement | null} [extra]
   */
  #formOf(label, name, submit, fields, extra = null) {
    const discard = () => {
      drafts.delete(name);
      this.#close();
    };
    const back = element("button", { type: "button", onclick: discard }, "Discard");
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

  /**
   * @param {Entry} entry
   * @param {string} name
   */
  #editing(entry, name) {
    const field = element("textarea", { name: "text", rows: 3, required: true, maxLength: MAX_CLAIM, value: drafts.get(name)?.text ?? entry.claim.text });
    const hint = element("p", { className: "note" }, "The result appears below. The mark stays that of the text as written.");
    const submit = () => {
      drafts.delete(name);
      this.act({ type: "reword", ...target(entry), text: field.value });
    };
    return this.#formOf("Recheck", name, submit, [element("label", {}, "The claim, in your words", field), hint]);
  }

  /**
   * @param {Entry} entry
   * @param {string} name
   */
  #ruling(entry, name) {
    const { ruling } = entry.claim;
    const typed = drafts.get(name) ?? ruling;
    const radios = Object.keys(FINDINGS).map((value) => element("input", { type: "radio", name: "finding", required: true, value, checked: value === typed?.finding }));
    const choices = Object.values(FINDINGS).map((words, at) => element("label", {}, radios[at], words));
    const note = element("textarea", { name: "note", rows: 2, maxLength: MAX_NOTE, value: typed?.note ?? "" });
    /** @param {string | null} finding */
    const rule = (finding) => this.act({ type: "rule", ...target(entry), finding, note: note.value, accept: finding === "false" && ruling?.accepted });
    const withdraw = () => {
      rule(null);
      this.#close();
    };
    return this.#formOf(
      "Save ruling",
      name,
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
