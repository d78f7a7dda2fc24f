// Run from the repository's root: tests/js/node_modules/.bin/eslint -c tests/js/eslint.config.js
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".*/", "build/", "dist/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    files: ["extension/**/*.js", "server/**/*.js"],
    languageOptions: { globals: { ...globals.browser, chrome: "readonly" } },
    rules: {
      // Text from pages, sources and models must never be parsed as HTML.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  { files: ["tests/js/*.js"], languageOptions: { globals: globals.node } },
  { files: ["tests/data/*.js"], languageOptions: { globals: { ...globals.browser, chrome: "readonly" } } },
];
