import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: { __filename: "readonly" } },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
];
