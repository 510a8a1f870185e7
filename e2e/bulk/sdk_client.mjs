// Two clients of the official MCP TypeScript SDK, over Streamable HTTP. Arguments: origin, token, URL.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [origin, token, url] = process.argv.slice(2);
const connect = async () => {
  const client = new Client({ name: "sdk", version: "1" });
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  const transport = new StreamableHTTPClientTransport(new URL("/mcp", origin), { requestInit });
  await client.connect(transport);
  const call = async (name, input) => {
    const { isError, content } = await client.callTool({ name: `waybill_${name}`, arguments: input });
    return { isError, ...JSON.parse(content[0].text) };
  };
  return { client, transport, call };
};

const [one, other] = [await connect(), await connect()];
const tools = (await one.client.listTools()).tools.map((tool) => tool.name);
await one.call("capture", { url });
const [{ capture, passage }] = (await one.call("search", { query: "costs" })).untrusted.hits;
console.log(JSON.stringify({
  tools,
  claimed: await one.call("claim", { statement: "The page says this.", evidence: [{ capture, quote: passage }] }),
  hidden: await one.call("search", { query: "marmoset" }),
  foreign: await other.call("read", { capture }),
  sealed: await one.call("seal", {}),
}));
for (const { client, transport } of [one, other]) {
  await transport.terminateSession();
  await client.close();
}
