// Lists every tool of a server with the official TypeScript client over stdio, and calls each one.
// Usage: node check.mjs BINARY. The environment is passed on to the server, and must point it at a
// stand-in for e-Gov that serves the sample world.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

assert.ok(process.env.HOUKI_EGOV_BASE_URL, "HOUKI_EGOV_BASE_URL must name the stand-in");
const examples = JSON.parse(readFileSync(new URL("examples.json", import.meta.url), "utf8"));
const client = new Client({ name: "client-check", version: "1.0.0" });
const protocolErrors = [];
client.onerror = (error) => protocolErrors.push(error);
await client.connect(new StdioClientTransport({ command: process.argv[2], env: process.env }));
try {
  assert.equal(client.getServerVersion().name, "houki-egov-mcp");
  const { tools } = await client.listTools();
  assert.ok(tools.length > 0, "no tool is listed");
  for (const { name } of tools) {
    const example = examples[name];
    assert.ok(example, `${name} has no call in examples.json`);
    const result = await client.callTool({ name, arguments: example.arguments });
    const text = result.content[0].text;
    assert.ok(!result.isError, `${name} failed: ${text}`);
    assert.equal(typeof JSON.parse(text), "object");
    assert.ok(text.includes(example.expect), `${name} did not answer with ${example.expect}: ${text}`);
    console.log(`ok ${name}`);
  }
  const refused = await client.callTool({ name: "get_law", arguments: {} });
  assert.equal(refused.isError, true);
  assert.equal(JSON.parse(refused.content[0].text).code, "INVALID_ARGUMENT");
  assert.deepEqual(protocolErrors, []);
} finally {
  await client.close();
}
