// Captures, claims and seals through the official MCP TypeScript SDK. Arguments: binary, URL, quote.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, url, quote] = process.argv.slice(2);
const client = new Client({ name: "sdk", version: "1" });
await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: process.env }));
const call = async (name, input) => {
  const { isError, content } = await client.callTool({ name: `waybill_${name}`, arguments: input });
  return { isError, ...JSON.parse(content[0].text) };
};

const { tools } = await client.listTools();
const { capture } = await call("capture", { url });
const claim = (words) => call("claim", { statement: "The page says this.", evidence: [{ capture, quote: words }] });
console.log(JSON.stringify({ tools, refused: await claim("Made up"), claimed: await claim(quote), sealed: await call("seal", {}) }));
await client.close();
