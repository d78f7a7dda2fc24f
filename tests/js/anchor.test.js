import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const source = readFileSync(new URL("../../extension/shared/anchor.js", import.meta.url), "base64");
const { Haystack } = await import(`data:text/javascript;base64,${source}`);

const DAM = "The dam opened in 1987.";
const quote = (exact, more) => ({ exact, prefix: "", suffix: "", leansOn: [], ...more });
const starts = (page, wanted) => new Haystack(page).find(wanted).map((toPage) => toPage(0, wanted.exact.length).start);

test("a part of a quote is found after emoji and new line breaks", () => {
  const page = "👩‍👩‍👧 Hello.\nThe  dam\u00a0opened in\t1987.";
  const { start, end } = new Haystack(page).find(quote(DAM))[0](4, 14);
  assert.equal(page.slice(start, end), "dam\u00a0opened");
});

test("of two copies, the one with the same neighbours comes first", () => {
  const page = `Rain fell. ${DAM} Snow fell. ${DAM} Few came.`;
  assert.equal(starts(page, quote(DAM, { prefix: "Snow fell. ", suffix: " Few came." }))[0], page.lastIndexOf(DAM));
});

test("the same words in another sentence are not the quote", () => {
  assert.deepEqual(starts(`It is false that ${DAM}`, quote(DAM)), []);
  assert.deepEqual(starts("It cost 4.5 million.", quote("It cost 4.")), []);
  assert.deepEqual(starts("Rents rose, critics wrongly say.", quote("Rents rose", { suffix: "." })), []);
});

test("a pronoun is not the same claim after another name", () => {
  const wanted = quote("She resigned.", { prefix: "Lena Roth spoke. ", leansOn: ["Lena Roth"] });
  assert.deepEqual(starts("Lena Roth spoke at noon. She resigned.", wanted), [25]);
  assert.deepEqual(starts("Ada Quill spoke. She resigned.", wanted), []);
});

test("a changed quote is matched to its new wording, and never to an old neighbour", () => {
  const [neighbour, corrected] = ["The pier opened in 1987.", "The dam opened in 1931."];
  const wanted = quote(DAM, { suffix: ` ${neighbour}` });
  assert.deepEqual(new Haystack(`${corrected} ${neighbour}`).likeliest(wanted), { start: 0, end: corrected.length });
  assert.equal(new Haystack(neighbour).likeliest(wanted), undefined);
});
