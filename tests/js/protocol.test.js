import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

// Imported by its text, because no package.json in the extension tells Node that the file is a module.
const source = readFileSync(new URL("../../extension/shared/protocol.js", import.meta.url), "base64");
const { orders, reduce, STARTING } = await import(`data:text/javascript;base64,${source}`);

const examples = JSON.parse(readFileSync(new URL("../data/messages.json", import.meta.url), "utf8"));
const { id, text } = examples.in.check;

test("orders are the example messages", () => {
  const check = orders.check(text, { title: "A page", depth: "quick" });
  assert.match(check.id, /^[0-9a-f]{12}$/);
  assert.deepEqual(
    {
      check: { ...check, id },
      answer: orders.answer(id, "1", "Ben Quill"),
      cancel: orders.cancel(id),
      resume: orders.resume(id),
      continue: orders.goOn(id),
      rule: orders.rule(id, "1", "true", "See the court's list."),
      deepen: orders.deepen(id, "1"),
      recheck: { ...orders.recheck(id, { key: "1", text: "Ben Quill was arrested." }), id: examples.in.recheck.id },
      restore: { ...orders.restore("https://news.example/unread"), id: examples.in.restore.id },
    },
    examples.in,
  );
});

test("the example messages add up to a question and then its finding", () => {
  const { status, claims, question, finding, done, error } = examples.out;
  const asked = [claims, status, question, done].reduce(reduce, STARTING);
  assert.deepEqual([asked.busy, asked.status], [false, "1 claim; 1 waiting for your answer."]);
  assert.equal(asked.text.slice(asked.claims[0].start, asked.claims[0].end), text);
  const rated = reduce(asked, finding);
  assert.deepEqual([rated.busy, rated.claims], [true, [finding.claim]]);
  assert.deepEqual(reduce(rated, error), { ...rated, busy: false, status: error.text, error: "bad_input" });
});

test("a kind of message from a later release is ignored", () => {
  assert.equal(reduce(STARTING, { type: "later" }), STARTING);
});
