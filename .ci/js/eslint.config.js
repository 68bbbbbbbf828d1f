// js.sh copies this file to where its packages are installed.
import js from "@eslint/js";
import globals from "globals";

const browser = ["**/page/**"];

export default [
  js.configs.recommended,
  { files: browser, languageOptions: { globals: globals.browser } },
  { ignores: browser, languageOptions: { globals: globals.node } },
];
