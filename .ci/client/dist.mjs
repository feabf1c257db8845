// Checks what `make dist` built. Every file must match its checksum, and every extension must be valid.
// This system's archive and extension are unpacked outside the checkout, and each imports a zip of laws
// and answers get_law over MCP, offline.
// Usage: node dist.mjs DIST ZIP LAW ARTICLE WORDS
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve, sep } from "node:path";
import { getMcpConfigForManifest, unpackExtension, validateManifest } from "@anthropic-ai/mcpb";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [dist, zip, law, article, words] = process.argv.slice(2);
assert.ok(words, "usage: node dist.mjs DIST ZIP LAW ARTICLE WORDS");
const thisSystem = `_${process.platform}_${process.arch.replace("x64", "amd64")}.`;

async function importAndAsk(name, folder, { command, args }) {
  for (const shipped of ["LICENSE", "NOTICE.md", "THIRD_PARTY_LICENSES.txt", "docs/install.ja.md"]) {
    assert.ok(existsSync(join(folder, shipped)), `${name} lacks ${shipped}`);
  }
  const options = { cwd: folder, env: { HOME: join(folder, "home"), HOUKI_EGOV_OFFLINE: "1" } };
  execFileSync(command, ["--import", resolve(zip)], options);
  const client = new Client({ name: "dist-check", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ command, args, stderr: "ignore", ...options }));
  try {
    assert.ok(name.includes(`_${client.getServerVersion().version}_`), `${name} has another version inside`);
    const { content, isError } = await client.callTool({ name: "get_law", arguments: { law_name: law, article } });
    assert.ok(!isError && content[0].text.includes(words), `${name} answered ${content[0].text}`);
  } finally {
    await client.close();
  }
  console.log(`answers ${name}`);
}

// openExtension validates an extension, and returns the command by which Claude Desktop starts it.
async function openExtension(mcpbPath, folder) {
  assert.ok(await unpackExtension({ mcpbPath, outputDir: folder, silent: true }), `${mcpbPath} cannot be unpacked`);
  assert.ok(validateManifest(join(folder, "manifest.json")), `${mcpbPath} has an invalid manifest`);
  const manifest = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
  const config = await getMcpConfigForManifest({ manifest, extensionPath: folder, systemDirs: {}, userConfig: {}, pathSeparator: sep });
  assert.equal(manifest.server.type, "binary");
  assert.equal(resolve(config.command), join(folder, manifest.server.entry_point));
  assert.ok(existsSync(config.command), `${mcpbPath} lacks its program`);
  assert.deepEqual(config.args, ["--auto-sync"]);
  return config;
}

const sums = readFileSync(join(dist, "checksums.txt"), "utf8").trim().split("\n").map((line) => line.split("  "));
assert.equal(sums.filter(([, name]) => name.includes(thisSystem)).length, 2, "this system needs an archive and an extension");
for (const [sum, name] of sums) {
  const path = resolve(dist, name);
  assert.equal(createHash("sha256").update(readFileSync(path)).digest("hex"), sum, `the checksum of ${name}`);
  const folder = mkdtempSync(join(tmpdir(), "houki-egov 配布物-"));
  try {
    let start = { command: join(folder, "houki-egov-mcp"), args: [] };
    if (name.endsWith(".mcpb")) {
      start = await openExtension(path, folder);
    } else if (name.includes(thisSystem)) {
      execFileSync("tar", ["-xzf", path, "-C", folder, "--strip-components=1"]);
    }
    if (name.includes(thisSystem)) {
      await importAndAsk(name, folder, start);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
