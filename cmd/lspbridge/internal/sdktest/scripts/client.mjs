// Runs the plan on stdin with the official MCP client, and prints what came back.
// Types are in JSDoc because Node 20 cannot run TypeScript files.
import process from "node:process";
import { json } from "node:stream/consumers";
import { URL } from "node:url";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/**
 * @typedef {object} Plan
 * @property {string[]} command
 * @property {string} url
 * @property {string} token
 * @property {boolean} stateless
 * @property {{name: string, arguments: Record<string, unknown>}[]} calls
 */

/**
 * @param {Plan} plan
 * @returns {StreamableHTTPClientTransport | StdioClientTransport}
 */
function transport(plan) {
  if (plan.url) {
    const headers = { Authorization: `Bearer ${plan.token}` };
    return new StreamableHTTPClientTransport(new URL(plan.url), { requestInit: { headers } });
  }
  const [command, ...args] = plan.command;
  const env = /** @type {Record<string, string>} */ (process.env);
  return new StdioClientTransport({ command, args, env });
}

const plan = /** @type {Plan} */ (await json(process.stdin));
const client = new Client(
  { name: "sdktest", version: "1" },
  { versionNegotiation: { mode: plan.stateless ? "auto" : "legacy" } },
);
await client.connect(transport(plan));
try {
  const { tools } = await client.listTools();
  const results = [];
  for (const call of plan.calls) {
    results.push(await client.callTool(call));
  }
  const report = {
    protocol: client.getNegotiatedProtocolVersion(),
    instructions: client.getInstructions(),
    tools: tools.map((tool) => tool.name),
    results,
  };
  process.stdout.write(JSON.stringify(report));
} finally {
  await client.close();
}
