// Another implementation of SD-JWT VC, as an issuer and as a verifier. It works on files in ".".
//   issue                  holder.jwk → card.cred, issuer.pub
//   verify AUDIENCE NONCE  proof, issuer.pub → the disclosed payload, on standard output
import crypto from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";

import { SDJwtVcInstance } from "@sd-jwt/sd-jwt-vc";

const [action, audience, nonce] = process.argv.slice(2);
const dsaEncoding = "ieee-p1363";

/** @param {string} name */
const readJson = (name) => JSON.parse(readFileSync(name, "utf8"));

/** @type {(data: string, algorithm: string) => Uint8Array} */
const hasher = (data, algorithm) => crypto.createHash(algorithm.replace("-", "")).update(data).digest();

/** @type {(data: string, signature: string, key: crypto.JsonWebKey) => boolean} */
const check = (data, signature, key) =>
  crypto.verify("sha256", Buffer.from(data), { key, format: "jwk", dsaEncoding }, Buffer.from(signature, "base64url"));

async function issue() {
  const { publicKey, privateKey } = crypto.generateKeyPairSync("ec", { namedCurve: "P-256" });
  const issuer = new SDJwtVcInstance({
    hasher,
    hashAlg: "sha-384",
    signAlg: "ES256",
    signer: (data) => crypto.sign("sha256", Buffer.from(data), { key: privateKey, dsaEncoding }).toString("base64url"),
    saltGenerator: () => crypto.randomBytes(16).toString("base64url"),
  });
  const card = {
    iss: "https://state.example",
    vct: "urn:example:pid",
    iat: Math.floor(Date.now() / 1000),
    cnf: { jwk: readJson("holder.jwk") },
    issuing_country: "DE",
    given_name: "Erika",
    age_equal_or_over: { 18: true, 65: false },
    address: { locality: "Köln", street: "Heidestraße 17" },
    nationalities: ["DE", "FR"],
  };
  const frame = {
    _sd: ["given_name", "age_equal_or_over", "address", "nationalities"],
    _sd_decoy: 3,
    age_equal_or_over: { _sd: ["18", "65"], _sd_decoy: 2 },
    address: { _sd: ["locality", "street"] },
    nationalities: { _sd: [0, 1], _sd_decoy: 1 },
  };
  writeFileSync("card.cred", await issuer.issue(card, frame));
  writeFileSync("issuer.pub", JSON.stringify(publicKey.export({ format: "jwk" })));
}

async function verify() {
  const verifier = new SDJwtVcInstance({
    hasher,
    verifier: (data, signature) => check(data, signature, readJson("issuer.pub")),
    kbVerifier: (data, signature, payload) => check(data, signature, payload.cnf.jwk),
  });
  // Without a nonce, the library skips key binding.
  const options = { keyBindingNonce: nonce, expectedKeyBindingAudience: audience };
  const { payload, kb } = await verifier.verify(readFileSync("proof", "utf8"), options);
  console.log(JSON.stringify({ payload, binding: kb.payload }));
}

await (action === "issue" ? issue() : verify());
