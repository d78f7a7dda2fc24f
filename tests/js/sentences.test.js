import assert from "node:assert/strict";
import test from "node:test";
import { markdown } from "../../extension/shared/markdown.js";
import { wholeSentences } from "../../extension/shared/sentences.js";

test("a selection grows to whole sentences", () => {
  for (const [text, whole] of [
    ["Tin is soft. «The Eiffel Tower was finish»ed in 1899. It is tall.", "The Eiffel Tower was finished in 1899."],
    ["Nobody says that Mr. J. «Roth ran the U.S.» Senate in 1990. Fine.", "Nobody says that Mr. J. Roth ran the U.S. Senate in 1990."],
    ["It is old.[1] The «dam» opened in 1931.[2][3] It is tall.", "The dam opened in 1931.[2][3]"],
    ["It is old«. The dam opened in 1931. »It is tall.", "The dam opened in 1931."],
    ["A heading\n\nThe «dam\nopened» in\nspring. It is tall.", "The dam\nopened in\nspring."],
  ]) {
    const [start, end, plain] = [text.indexOf("«"), text.indexOf("»") - 1, text.replace(/[«»]/g, "")];
    assert.equal(plain.slice(...wholeSentences(plain, start, end)), whole);
  }
});

test("a page's words stay text in Markdown", () => {
  const claim = { mark: "unverified", card: { citations: [], corrections: [] }, cited: [{ label: "a](b)", url: "https://a.example/x>y", problem: null }] };
  const copied = markdown({ label: "Citations", aside: "", entries: [{ title: "<b>", url: "javascript:1", written: "# ![x](y)\n- z", claim }] });
  assert.equal(copied, "# Citations: \\<b\\>\n\n## Not found there (1)\n\n- \\# \\!\\[x\\](y) - z\n  - Cites [a\\](b)](<https://a.example/x%3Ey>).\n");
});
