/** The part of a card that deals with missing context: what was assumed, what was answered, and what is asked. */

import { element, note } from "./dom.js";
import { draftName, drafts } from "./drafts.js";

/** @import {Card, Form, SettledGap} from "./protocol.js" */

const MAX_ANSWER = 500;

/**
 * @param {Card} card
 * @param {{id: string, key: string}} target
 * @param {(answer: string, gap?: string) => void} onAnswer With `gap`, the answer corrects that gap.
 */
export function context({ as_written, gaps, question }, target, onAnswer) {
  /** @param {string} [gap] */
  const draft = (gap) => draftName({ type: "answer", ...target, gap });
  return [
    as_written && note(as_written),
    ...gaps.map((gap) => changeable(gap, draft(gap.form.gap), (answer) => onAnswer(answer, gap.form.gap))),
    question && form(question, draft(), onAnswer),
  ];
}

/**
 * @param {SettledGap} gap
 * @param {string} draft
 * @param {(answer: string) => void} send
 */
function changeable(gap, draft, send) {
  const asking = Object.assign(form(gap.form, draft, send), { hidden: !drafts.get(draft)?.text });
  const change = element("button", { type: "button", className: "change", ariaExpanded: String(!asking.hidden) }, gap.action);
  change.ariaLabel = `${gap.action}: ${gap.form.text}`;
  change.onclick = () => {
    change.ariaExpanded = String(!asking.toggleAttribute("hidden"));
    asking.querySelector("input")?.focus({ preventScroll: true });
  };
  const lines = [gap.exchange, gap.note].flatMap((line) => (line ? [note(line)] : []));
  lines.at(-1)?.append(" ", change);
  return element("div", { className: "gap" }, ...lines, asking);
}

/**
 * @param {Form} question
 * @param {string} draft
 * @param {(answer: string) => void} send
 */
function form({ text, candidates }, draft, send) {
  const placeholder = candidates.length ? "Or type another answer" : "Your answer";
  const input = element("input", { type: "text", required: true, maxLength: MAX_ANSWER, autocomplete: "off", placeholder, ariaLabel: text });
  input.value = drafts.get(draft)?.text ?? "";
  input.oninput = () => drafts.set(draft, { text: input.value });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    send(input.value);
  };
  const choices = candidates.map((candidate) => element("button", { type: "button", onclick: () => send(candidate) }, candidate));
  return element(
    "form",
    { onsubmit, ariaLabel: text },
    element("p", { className: "question" }, text),
    choices.length > 0 && element("div", { className: "candidates" }, ...choices),
    input,
    element("button", { type: "submit", className: "primary" }, "Answer"),
    element("button", { type: "button", onclick: () => send("") }, "I don’t know"),
  );
}
