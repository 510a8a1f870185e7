// Clients of MCP 2026-07-28, by the official TypeScript SDK. Arguments: origin, token.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const [origin, token] = process.argv.slice(2);
async function connect(name) {
  const client = new Client({ name, version: "1" }, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", origin), { requestInit: { headers: { Authorization: `Bearer ${token}` } } }));
  const call = async (tool, input) => JSON.parse((await client.callTool({ name: `waybill_${tool}`, arguments: input })).content[0].text);
  return { client, call };
}

const [one, twin, other] = [await connect("one"), await connect("one"), await connect("other")];
const [{ session }, { tools }] = [await twin.call("new_session", {}), await twin.client.listTools()];
const [{ capture: own }, { capture: held }] = [await one.call("register", { text: "One's." }), await twin.call("register", { text: "Twin's.", session })];
const read = async (who, input) => {
  const { error, untrusted } = await who.call("read", input);
  return error?.code ?? untrusted.text;
};
console.log(JSON.stringify({
  told: tools[0].name === "waybill_new_session" && tools.slice(1).every((tool) => tool.inputSchema.properties.session),
  own: [await read(one, { capture: own }), await read(twin, { capture: held, session })],
  foreign: [await read(other, { capture: own }), await read(twin, { capture: own, session }), await read(one, { capture: held }), await read(one, { capture: own, session: "ses_absent" })],
}));
process.exit();
