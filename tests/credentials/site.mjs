// A site's server, using the verifier in ./verifier on ./proof, ./request.json and ./issuer.pub.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { initSync, verifyProof } = await import(pathToFileURL("verifier/verifier.mjs").href);
initSync({ module: readFileSync("verifier/verifier_bg.wasm") });

const proof = readFileSync("proof", "utf8");
const request = JSON.parse(readFileSync("request.json", "utf8"));
const issuer = readFileSync("issuer.pub", "utf8");
const unspent = new Set([request.proof.nonce]);
/** @param {string} nonce */
const spend = async (nonce) => unspent.delete(nonce);
const fail = () => Promise.reject(new Error("the database is down"));

console.log(
  JSON.stringify({
    otherPurpose: await verifyProof(proof, { ...request, purpose: "Advertising" }, issuer, spend),
    noProof: await verifyProof(undefined, request, issuer, spend),
    first: await verifyProof({ proof }, request, issuer, spend),
    second: await verifyProof(proof, request, issuer, spend),
    sloppySpend: await verifyProof(proof, request, issuer, () => unspent).catch(String),
    failedSpend: await verifyProof(proof, request, issuer, fail).catch(String),
    badKey: await verifyProof(proof, request, "secret", spend).catch(String),
  }),
);
