// An issuer and a verifier of the OpenWallet Foundation's libraries, on loopback. It prints its origin,
// and then answers each line of standard input, [COMMAND, INPUT], with a line. It works in ".".
import { execFileSync } from "node:child_process";
import crypto from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

import { Oauth2AuthorizationServer, Oauth2ResourceServer, preAuthorizedCodeGrantIdentifier, setGlobalConfig } from "@openid4vc/oauth2";
import { Openid4vciIssuer } from "@openid4vc/openid4vci";
import { createOpenid4vpAuthorizationRequest, parseOpenid4vpAuthorizationResponse } from "@openid4vc/openid4vp";
import { createHeaderAndPayload, StatusList } from "@owf/token-status-list";
import { SDJwtVcInstance } from "@sd-jwt/sd-jwt-vc";
import { DcqlPresentationResult, DcqlQuery } from "dcql";
import * as jose from "jose";

setGlobalConfig({ allowInsecureUrls: true });
const server = createServer();
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const origin = `http://localhost:${server.address().port}`;
const name = `${origin}/university`;
const [random, now, dsaEncoding] = [() => crypto.randomBytes(16).toString("base64url"), () => Math.floor(Date.now() / 1000), "ieee-p1363"];

const openssl = (line) => execFileSync("openssl", line.split(" "), { stdio: "pipe" });
const KEY = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
openssl(`${KEY} -subj /CN=Root -keyout root.key -out root.pem`);
openssl(`${KEY} -subj /CN=Signer -keyout signer.key -out signer.pem -CA root.pem -CAkey root.key -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost,URI:${name}`);
const [key, certificate] = [crypto.createPrivateKey(readFileSync("signer.key")), new crypto.X509Certificate(readFileSync("signer.pem")).raw];
const [jwk, x5c] = [{ ...crypto.createPublicKey(key).export({ format: "jwk" }), kid: "one" }, [certificate.toString("base64")]];
const [stranger, recipient] = [0, 1].map(() => crypto.generateKeyPairSync("ec", { namedCurve: "P-256" }));
const recipientJwk = { ...recipient.publicKey.export({ format: "jwk" }), kid: "enc", use: "enc", alg: "ECDH-ES" };
writeFileSync("issuer.pub", JSON.stringify(jwk));

const hasher = (data, algorithm) => crypto.createHash(algorithm.replace("-", "")).update(data).digest();
const sign = (header, payload, by = key) => new jose.CompactSign(Buffer.from(JSON.stringify(payload))).setProtectedHeader(JSON.parse(JSON.stringify(header))).sign(by);
const check = (data, signature, key) => crypto.verify("sha256", Buffer.from(data), { key, format: "jwk", dsaEncoding }, Buffer.from(signature, "base64url"));
const callbacks = {
  hash: hasher,
  generateRandom: crypto.randomBytes,
  getJwks: () => ({ keys: [jwk] }),
  signJwt: async (_, { header, payload }) => ({ jwt: await sign(header, payload), signerJwk: jwk }),
  verifyJwt: ({ publicJwk }, { compact }) => ({ verified: check(compact.replace(/\.[^.]*$/, ""), compact.split(".")[2], publicJwk), signerJwk: publicJwk }),
  decryptJwe: async (jwe) => ({ decrypted: true, decryptionJwk: recipientJwk, payload: Buffer.from((await jose.compactDecrypt(jwe, recipient.privateKey)).plaintext).toString() }),
};
const [issuer, authorization, resource] = [Openid4vciIssuer, Oauth2AuthorizationServer, Oauth2ResourceServer].map((Kind) => new Kind({ callbacks }));
const sdJwt = (by = key) =>
  new SDJwtVcInstance({
    hasher,
    signAlg: "ES256",
    saltGenerator: random,
    signer: (data) => crypto.sign("sha256", Buffer.from(data), { key: by, dsaEncoding }).toString("base64url"),
    verifier: (data, signature) => check(data, signature, jwk),
    kbVerifier: (data, signature, payload) => check(data, signature, payload.cnf.jwk),
  });

/** The latest offer's options, and what has come of it. */
let offer = {};
const [statuses, documents, requests, responses] = [new StatusList(Array(64).fill(0), 2), new Map(), new Map(), []];
let [issued, nonce, isListDown] = [0, "", false];

function metadata() {
  const proof = { jwt: { proof_signing_alg_values_supported: ["ES256"] } };
  const claims = [["given_name"], ["enrolled"], ["age_equal_or_over", "18"]].map((path) => ({ path }));
  const card = { format: "dc+sd-jwt", vct: "urn:example:student", proof_types_supported: proof, credential_metadata: { display: [{ name: "Student card" }], claims } };
  const credentialIssuer = issuer.createCredentialIssuerMetadata({
    credential_issuer: name,
    credential_endpoint: `${name}/credential`,
    deferred_credential_endpoint: `${name}/deferred`,
    nonce_endpoint: `${name}/nonce`,
    display: [{ name: "Universität <b>", locale: "de" }, { name: "Example <b>University", locale: "en-GB" }],
    ...(offer.batch && { batch_credential_issuance: { batch_size: offer.batch } }),
    credential_configurations_supported: {
      card,
      licence: { format: "mso_mdoc", doctype: "org.iso.18013.5.1.mDL" },
      identity: { ...card, proof_types_supported: { jwt: { ...proof.jwt, key_attestations_required: {} } } },
    },
  });
  const own = authorization.createAuthorizationServerMetadata({ issuer: name, token_endpoint: `${name}/token`, jwks_uri: `${name}/keys`, ...(offer.dpop && { dpop_signing_alg_values_supported: ["ES256"] }) });
  return { credentialIssuer, authorizationServers: [own], originalDraftVersion: "V1", knownCredentialConfigurations: issuer.getKnownCredentialConfigurationsSupported(credentialIssuer) };
}

function card(holder) {
  const payload = { vct: offer.vct ?? "urn:example:student", iat: now(), cnf: { jwk: holder }, status: { status_list: { idx: issued++, uri: `${name}/status` } } };
  const claims = { given_name: "Erika", birthdate: "2001-08-12", enrolled: true, graduated: false, age_equal_or_over: { 18: true, 65: false } };
  const frame = { _sd: ["given_name", "birthdate", "enrolled", "graduated"], _sd_decoy: 2, age_equal_or_over: { _sd: ["18", "65"] } };
  return sdJwt(offer.forged ? stranger.privateKey : key).issue({ ...(!offer.x5c && { iss: name }), ...payload, ...claims }, frame, { header: offer.x5c ? { x5c } : { kid: jwk.kid } });
}

async function verify(authorizationResponse, { payload, audience, page }) {
  const { dcql, expectedNonce, jarm } = await parseOpenid4vpAuthorizationResponse({ authorizationResponse, authorizationRequestPayload: payload, callbacks, origin: page });
  const [shown, proofs] = [{}, []];
  for (const [id, [proof]] of Object.entries(dcql.presentations)) {
    const { payload: claims } = await sdJwt().verify(proof, { keyBindingNonce: expectedNonce, expectedKeyBindingAudience: audience, disableStatusVerification: true });
    shown[id] = [{ credential_format: "dc+sd-jwt", vct: claims.vct, claims, cryptographic_holder_binding: true }];
    proofs.push(proof);
  }
  const { can_be_satisfied: ok } = DcqlPresentationResult.fromDcqlPresentation(shown, { dcqlQuery: DcqlQuery.parse(payload.dcql_query) });
  return { ok, claims: Object.values(shown)[0][0].claims, proofs, encrypted: Boolean(jarm) };
}

const refuse = (error) => Promise.reject(Object.assign(new Error(error), { errorResponse: { error } }));
const ROUTES = {
  "/": () => "<!doctype html><title>Verifier</title><script>window.early = navigator.credentials.get</script><p>Apply here",
  "/.well-known/openid-credential-issuer/university": () => metadata().credentialIssuer,
  "/.well-known/oauth-authorization-server/university": () => metadata().authorizationServers[0],
  "/.well-known/jwt-vc-issuer/university": () => (offer.x5c || offer.keyless ? undefined : { issuer: name, jwks_uri: `${name}/keys` }),
  "/university/keys": () => ({ keys: [jwk] }),
  "/university/nonce": () => issuer.createNonceResponse({ cNonce: (nonce = random()) }),
  async "/university/token"(request, body, reply) {
    const parsed = authorization.parseAccessTokenRequest({ request, accessTokenRequest: Object.fromEntries(new URLSearchParams(body)) });
    if (offer.dpop && jose.decodeJwt(parsed.dpop.jwt).nonce !== "fresh") return reply.setHeader("DPoP-Nonce", "fresh"), refuse("use_dpop_nonce");
    const expected = { expectedPreAuthorizedCode: offer.secret, expectedTxCode: offer.code, dpop: { ...parsed.dpop, required: offer.dpop } };
    const { dpop } = await authorization.verifyPreAuthorizedCodeAccessTokenRequest({ ...parsed, ...expected, request, authorizationServerMetadata: metadata().authorizationServers[0] });
    offer.secret = random();
    return authorization.createAccessTokenResponse({ audience: name, authorizationServer: name, expiresInSeconds: 600, subject: "erika", dpop, signer: { method: "jwk", alg: "ES256", publicJwk: jwk } });
  },
  async "/university/credential"(request, body) {
    const issuerMetadata = metadata();
    await resource.verifyResourceRequest({ request, resourceServer: name, authorizationServers: issuerMetadata.authorizationServers });
    if (offer.stale) return (offer.stale = false), refuse("invalid_nonce");
    const credentialRequest = issuer.parseCredentialRequest({ issuerMetadata, credentialRequest: JSON.parse(body) });
    const holders = await Promise.all(credentialRequest.proofs.jwt.map((jwt) => issuer.verifyCredentialRequestJwtProof({ issuerMetadata, jwt, expectedNonce: nonce })));
    offer.credentials = await Promise.all(holders.map(async ({ signer }) => ({ credential: await card(signer.publicJwk) })));
    const made = await issuer.createCredentialResponse({ credentialRequest, ...(offer.deferred ? { transactionId: "later", interval: 1 } : { credentials: offer.credentials }) });
    return made.credentialResponse;
  },
  "/university/deferred": async (_, body) => (JSON.parse(body).transaction_id === "later" ? { credentials: offer.credentials } : refuse("invalid_transaction_id")),
  "/university/status"(request) {
    const { header, payload } = createHeaderAndPayload(statuses, { iss: name, sub: request.url, iat: now() }, { alg: "ES256", ...(offer.x5c && { x5c }) });
    return isListDown || request.headers.get("accept") !== "application/statuslist+jwt" ? undefined : sign(header, payload);
  },
  async "/response"(_, body) {
    responses.push({});
    const fields = Object.fromEntries(new URLSearchParams(body));
    const state = fields.state ?? JSON.parse((await callbacks.decryptJwe(fields.response)).payload).state;
    responses[responses.length - 1] = await verify(fields, requests.get(state));
    return { redirect_uri: `${origin}/?done` };
  },
};

server.on("request", async (incoming, reply) => {
  const request = { headers: new Headers(incoming.headers), method: incoming.method, url: origin + incoming.url };
  try {
    const answer = documents.get(incoming.url) ?? (await ROUTES[incoming.url]?.(request, await text(incoming), reply));
    const isText = typeof answer === "string";
    reply.writeHead(answer ? 200 : 404, { "Content-Type": isText ? "text/html" : "application/json" }).end(isText ? answer : JSON.stringify(answer));
  } catch (error) {
    reply.writeHead(400, { "Content-Type": "application/json" }).end(JSON.stringify(error.errorResponse ?? { error: "server_error", error_description: error.message }));
  }
});

const COMMANDS = {
  async offer(options) {
    offer = { ...options, secret: random() };
    const grant = { "pre-authorized_code": offer.secret, ...(offer.code && { tx_code: { length: 4, description: "It is in your letter" } }) };
    const place = `/offers/${random()}`;
    const made = await issuer.createCredentialOffer({
      issuerMetadata: metadata(),
      credentialConfigurationIds: offer.ids ?? ["card"],
      grants: { [preAuthorizedCodeGrantIdentifier]: grant },
      credentialOfferUri: offer.by_reference && origin + place,
    });
    documents.set(place, made.credentialOfferObject);
    return made.credentialOffer;
  },
  status(value) {
    isListDown = value === null;
    for (let index = 0; index < issued; index++) statuses.setStatus(index, value ?? 0);
  },
  /** With `page`, for the Digital Credentials API. `client` is the prefix of a signed request's client_id. */
  async request({ query, page, client, cipher, by_reference: isByReference, changes }) {
    const [state, place] = [random(), `/requests/${random()}`];
    const own = { x509_san_dns: "localhost", x509_hash: hasher(certificate, "sha256").toString("base64url"), redirect_uri: `${origin}/response` };
    const clientId = `${client ?? "redirect_uri"}:${own[client ?? "redirect_uri"]}`;
    const payload = {
      response_type: "vp_token",
      response_mode: (page ? "dc_api" : "direct_post") + (cipher ? ".jwt" : ""),
      nonce: random(),
      dcql_query: query,
      ...(page ? client && { client_id: clientId, expected_origins: [page] } : { client_id: clientId, response_uri: `${origin}/response`, state }),
      ...(cipher && { client_metadata: { jwks: { keys: [recipientJwk] }, encrypted_response_enc_values_supported: [cipher] } }),
      ...changes,
    };
    const jar = client && { jwtSigner: { method: "x5c", alg: "ES256", x5c }, expiresInSeconds: 600, requestUri: isByReference && origin + place };
    const made = await createOpenid4vpAuthorizationRequest({ authorizationRequestPayload: payload, jar, callbacks });
    documents.set(place, made.jar?.authorizationRequestJwt);
    requests.set(state, { payload, page, audience: page ? `origin:${page}` : clientId });
    const data = client ? { request: made.authorizationRequestObject.request } : made.authorizationRequestObject;
    return { state, nonce: payload.nonce, uri: made.authorizationRequest, api: { protocol: `openid4vp-v1-${client ? "signed" : "unsigned"}`, data } };
  },
  verify: ({ state, data }) => verify(data, requests.get(state)),
  responses: () => responses,
};

console.log(JSON.stringify(origin));
for await (const line of createInterface({ input: process.stdin })) {
  const [command, input] = JSON.parse(line);
  console.log(JSON.stringify((await COMMANDS[command](input)) ?? null));
}
process.exit();
