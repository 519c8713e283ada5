// Patterns are relative to the workspace, where .ci/browser runs ESLint.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      // Names are users' text, and must never be read as markup.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  { files: ["crates/*/src/**"], languageOptions: { sourceType: "script" } },
  { files: ["crates/csp-tree/browser/**"], languageOptions: { globals: globals.nodeBuiltin } },
];
