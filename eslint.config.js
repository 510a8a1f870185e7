import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".tools", "target"] },
  js.configs.recommended,
  { files: ["extension/**", "native-host/src/demo/site/**"], languageOptions: { globals: { ...globals.browser, chrome: "readonly" } } },
  { files: ["extension/static/**"], languageOptions: { globals: { probe: "readonly" } } },
  { files: ["e2e/**", "tests/**"], languageOptions: { globals: globals.node } },
];
