import js from "@eslint/js";
import globals from "globals";

// scripts/test-web runs it from the top of the repository, so that it reaches the page's scripts too.
export default [
  js.configs.recommended,
  { files: ["assets/web/*.js"], languageOptions: { globals: { ...globals.browser, ...globals.worker } } },
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
