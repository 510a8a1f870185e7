import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".tools", "target"] },
  js.configs.recommended,
  { files: ["extension/**", "verifier/page/**", "native-host/src/demo/site/**", "tests/cases/acting/**"], languageOptions: { globals: { ...globals.browser, chrome: "readonly" } } },
  { files: ["extension/static/**"], languageOptions: { globals: { probe: "readonly" } } },
  { files: ["e2e/**", "tests/**"], languageOptions: { globals: globals.node } },
  { files: ["e2e/tasks/apps/widgets/**"], languageOptions: { globals: globals.browser } },
];
