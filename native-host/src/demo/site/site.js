// The fellowship's own WebMCP tools, and a scripted stand-in for an agent that uses them with Waybill's.

const context = document.modelContext;
const submit = /** @type {HTMLButtonElement} */ (document.querySelector("#submit"));
const application = /** @type {HTMLInputElement} */ (document.querySelector("[name=application]"));

/** @param {string} text */
function tell(text) {
  document.querySelector("#steps")?.append(Object.assign(document.createElement("li"), { textContent: text }));
}

/** @param {string} path @param {unknown} input @returns {Promise<any>} */
const post = async (path, input) => (await fetch(path, { method: "POST", body: JSON.stringify(input ?? {}) })).json();

/** @param {string} path @param {unknown} input @returns {Promise<any>} */
const get = async (path, input) => (await fetch(`${path}?input=${encodeURIComponent(JSON.stringify(input ?? {}))}`, { cache: "no-store" })).json();

/** @param {string} path @param {unknown} input @returns {Promise<any>} */
async function verify(path, input) {
  const verdict = await post(path, input);
  if (verdict.ok) {
    application.value = verdict.nonce;
    submit.disabled = false;
    tell(`Verified: ${Object.keys(verdict.claims).join(", ")}. You can submit now.`);
  }
  return verdict;
}

/** @param {Record<string, string>} types @returns {object} */
const schema = (types) => ({
  type: "object",
  properties: Object.fromEntries(Object.entries(types).map(([name, type]) => [name, { type }])),
  required: Object.keys(types),
});

const TOOLS = [
  {
    name: "fellowship_requirements",
    description: "What the fellowship asks for, as the input of waybill_request_export.",
    inputSchema: schema({}),
    annotations: { readOnlyHint: true },
    /** @param {unknown} input */
    execute: (input) => get("/requirements", input),
  },
  {
    name: "fellowship_weigh",
    description: "Whether the fellowship would accept a counterproposal in place of its request.",
    inputSchema: schema({ counterproposal: "object" }),
    annotations: { readOnlyHint: true },
    /** @param {unknown} input */
    execute: (input) => get("/weigh", input),
  },
  {
    name: "fellowship_verify",
    description: "Check a proof against the request that it answers. The person then submits the application.",
    inputSchema: schema({ request: "object", proof: "string" }),
    annotations: { readOnlyHint: false },
    /** @param {unknown} input */
    execute: (input) => verify("/verify", input),
  },
];

/** Calls a tool as an agent would. @param {string} name @param {object} input @returns {Promise<any>} */
async function call(name, input) {
  const tool = (await context?.getTools())?.find((listed) => listed.name === name);
  if (!context || !tool) throw new Error(`This page has no tool ${name}. Is the site allowed in Waybill's popup?`);
  // Before version 155 Chrome takes JSON text.
  const either = Object.defineProperty({ ...input }, Symbol.toPrimitive, { value: () => JSON.stringify(input) });
  const result = JSON.parse(await context.executeTool(tool, either));
  const problem = result.error ?? result.problems?.[0] ?? (result.decision === "blocked" && result.reasons[0]);
  if (problem) throw new Error(`${name}: ${problem.message}`);
  return result;
}

async function apply() {
  const { request: wanted } = await call("fellowship_requirements", {});
  tell(`The fellowship asks for ${wanted.proof.claims.join(", ")}.`);
  const { counterproposal: request = wanted } = await call("waybill_request_export", wanted);
  tell(`Waybill releases none of that, and offers ${request.proof.claims.join(", ")}.`);
  const { accepted, reason } = await call("fellowship_weigh", { counterproposal: request });
  tell(`The fellowship ${accepted ? "accepts" : "declines"}. ${reason}`);
  if (!accepted) return;

  const asked = await call("waybill_request_export", request);
  tell("Waybill is asking you. Answer in its window, or in its popup.");
  let state = "pending";
  while (state === "pending") ({ state } = await call("waybill_receipt", { request: asked.request, wait_seconds: 20 }));
  if (state !== "granted") return tell(`The request was ${state}, and nothing left your wallet.`);
  const { proof } = await call("waybill_export", { request: asked.request });
  tell("You approved, so waybill_export appeared. It has been used, and is gone again.");
  await call("fellowship_verify", { request, proof });
}

async function askTheStandardWay() {
  const request = await get("/inquiry", {});
  tell("The fellowship asks for your records, or else for four facts. Answer in Waybill's window, or in its popup.");
  const credential = await navigator.credentials.get(/** @type {CredentialRequestOptions} */ ({ digital: { requests: [request] } }));
  const verdict = await verify("/response", { nonce: request.data.nonce, data: /** @type {any} */ (credential).data });
  if (!verdict.ok) tell(verdict.problems[0].message);
}

for (const [id, way] of Object.entries({ play: apply, standard: askTheStandardWay })) {
  const button = /** @type {HTMLButtonElement} */ (document.getElementById(id));
  button.addEventListener("click", async () => {
    button.disabled = true;
    document.querySelector("#steps")?.replaceChildren();
    await way().catch((error) => tell(error.message));
    button.disabled = false;
  });
}

if (context) {
  for (const tool of TOOLS) void context.registerTool(tool);
} else {
  tell("WebMCP is off in this browser. Turn on chrome://flags/#enable-webmcp-testing, and restart it.");
}
