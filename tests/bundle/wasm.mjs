// Verifies the bundle ./bundle.zip with the WASM in ./verifier, ./signer.pub and ./root.pem.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { initSync, verifyBundle } = await import(pathToFileURL("verifier/verifier.mjs").href);
initSync({ module: readFileSync("verifier/verifier_bg.wasm") });

const [zip, root] = [readFileSync("bundle.zip"), readFileSync("root.pem")];
console.log(JSON.stringify(verifyBundle(zip, readFileSync("signer.pub", "utf8"), root)));
