// node client.mjs URL COMMAND...: the same calls over both transports, with the TypeScript SDK.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [url, command, ...args] = process.argv.slice(2);
const transports = [
  new StreamableHTTPClientTransport(new URL(url)),
  new StdioClientTransport({ command, args, env: process.env }),
];
const outcomes = [];
for (const transport of transports) {
  const client = new Client({ name: "test", version: "1" });
  const faults = []; // Such as a line on standard output that is not the protocol's.
  client.onerror = (error) => faults.push(String(error));
  await client.connect(transport);
  const { tools } = await client.listTools();
  const plan = await client.callTool({ name: "plan", arguments: { task: "Plan a family holiday" } });
  const bad = await client.callTool({ name: "plan", arguments: { task: "" } });
  const workflow = plan.structuredContent.steps[0].workflow_id;
  outcomes.push({ tools: tools.length, workflow, refused: bad.isError, faults: [...faults] });
  await client.close();
}
console.log(JSON.stringify(outcomes));
