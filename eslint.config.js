import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["explorer/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Text from a class file must stay text; see dom.js.",
        })),
      ],
    },
  },
  { files: ["explorer/assemble.js", "test/cli/*.js"], languageOptions: { globals: globals.node } },
  { files: ["test/browser/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
