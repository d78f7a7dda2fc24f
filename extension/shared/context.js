/** The part of a card that deals with missing context: what was assumed, what was answered, and what is asked. */

import { element } from "./dom.js";
import { askedGap } from "./protocol.js";

/** @import {Claim, Gap, Question} from "./protocol.js" */
/** @typedef {(key: string, answer: string, gap?: string) => void} OnAnswer With `gap`, the answer corrects that gap. */

const MAX_ANSWER = 500;

/**
 * @param {Claim} claim
 * @param {OnAnswer} onAnswer
 */
export function context(claim, onAnswer) {
  const asking = claim.verdict === "needs_context" && claim.question;
  const rewritten = claim.gaps.some((gap) => gap.meant !== null);
  const settled = claim.gaps.filter((gap) => gap !== askedGap(claim) && (gap.note !== null || gap.answer !== null));
  const gapless = !asking && !claim.gaps.length && claim.question;
  return [
    rewritten && note(`As written: ${claim.original}`),
    ...settled.map((gap) => changeable(gap, (answer) => onAnswer(claim.key, answer, gap.id))),
    gapless && note(exchange(gapless, claim.answer)),
    asking && form(asking, (answer) => onAnswer(claim.key, answer)),
  ].map((part) => part || null);
}

/** @param {(Node | string)[]} parts */
function note(...parts) {
  return element("p", { className: "note" }, ...parts);
}

/**
 * @param {Question} question
 * @param {string | null} answer
 */
function exchange(question, answer) {
  return answer === null ? "" : `${question.text} You answered: ${answer.trim() || "I don’t know"}`;
}

/**
 * @param {Gap} gap
 * @param {(answer: string) => void} send
 */
function changeable(gap, send) {
  const others = gap.question.candidates.filter((candidate) => candidate !== gap.meant);
  const asking = Object.assign(form({ ...gap.question, candidates: others }, send), { hidden: true });
  const label = gap.meant === null ? "Add it" : "Change";
  const change = element("button", { type: "button", className: "change", ariaExpanded: "false" }, label);
  change.ariaLabel = `${label}: ${gap.question.text}`;
  change.onclick = () => {
    change.ariaExpanded = String(!asking.toggleAttribute("hidden"));
    asking.querySelector("input")?.focus({ preventScroll: true });
  };
  const lines = [exchange(gap.question, gap.answer), gap.note ?? ""].filter(Boolean).map((line) => note(line));
  lines.at(-1)?.append(" ", change);
  return element("div", { className: "gap" }, ...lines, asking);
}

/**
 * @param {Question} question
 * @param {(answer: string) => void} send
 */
function form({ text, candidates }, send) {
  const placeholder = candidates.length ? "Or type another answer" : "Your answer";
  const input = element("input", { type: "text", required: true, maxLength: MAX_ANSWER, autocomplete: "off", placeholder, ariaLabel: text });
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
