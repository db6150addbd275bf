import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import Database from "better-sqlite3";
import { expect, it, onTestFinished, vi } from "vitest";
import { findProject, projectFolder } from "../../src/host/project.ts";
import { shop } from "../graph/projects.ts";
import { entryPoint, trust } from "../support/cli.ts";
import { repositoryWith, writeFiles } from "../support/folders.ts";

async function connect(cwd: string) {
  const client = new Client({ name: "test", version: "1" });
  const env = process.env as Record<string, string>;

  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [entryPoint, "serve", "--mcp"], cwd, env }),
  );
  onTestFinished(() => client.close());
  return client;
}

it("offers each query with schemas and annotations, and answers as the command does", async () => {
  const cwd = repositoryWith(shop);
  const client = await connect(cwd);
  const inputs: Record<string, Record<string, string>> = {
    status: {},
    files: {},
    find: { name: "persist" },
    show: { symbol: "createSession" },
    trace: { from: "submit", to: "persist" },
    explain: { question: "how does login create a session" },
    impact: { symbol: "persist" },
    routes: {},
  };
  const { tools } = await client.listTools();

  for (const [name, input] of Object.entries(inputs)) {
    const result = await client.callTool({ name: `trust_${name}`, arguments: input });
    const printed = await trust([name, ...Object.values(input), "--json"], { cwd });

    expect(tools.find((tool) => tool.name === `trust_${name}`)).toMatchObject({
      outputSchema: { type: "object" },
      annotations: { readOnlyHint: true, openWorldHint: false },
    });
    expect(result.structuredContent).toEqual(JSON.parse(printed.stdout));
    expect(result.content).toEqual([{ type: "text", text: expect.stringMatching(/\w/) }]);
  }
});

it("reports an unknown symbol and bad arguments as errors that say what to do", async () => {
  const client = await connect(repositoryWith(shop));
  const fault = (text: string) => ({ isError: true, content: [{ text: expect.stringContaining(text) }] });

  expect(await client.callTool({ name: "trust_show", arguments: { symbol: "persits" } })).toMatchObject(
    fault("Similar names: persist"),
  );
  expect(await client.callTool({ name: "trust_trace", arguments: { from: "persist" } })).toMatchObject(
    fault("to"),
  );
});

it("lets three servers answer on one repository while it is edited", async () => {
  const cwd = repositoryWith(shop);
  const clients = await Promise.all([connect(cwd), connect(cwd), connect(cwd)]);

  for (let round = 0; round < 5; round++) {
    writeFiles(cwd, { "src/new.ts": `export function added${round}() {}` });

    const calls = [...clients, ...clients].map((client) =>
      client.callTool({ name: "trust_find", arguments: { name: "added*" } }),
    );
    for (const result of await Promise.all(calls))
      expect(result.structuredContent).toMatchObject({ results: [{ name: `added${round}` }] });
  }
});

it("syncs a change in a new folder without being asked", async () => {
  const cwd = repositoryWith(shop);
  await connect(cwd);

  const waitForSymbol = (name: string) =>
    vi.waitFor(
      () => {
        const index = new Database(join(projectFolder(findProject(cwd)), "graph.db"), { readonly: true });
        onTestFinished(() => void index.close());
        expect(index.prepare("SELECT 1 FROM symbols WHERE name = ?").get(name)).toBeDefined();
      },
      { timeout: 60_000, interval: 100 },
    );

  await waitForSymbol("persist");
  for (const name of ["first", "second"]) {
    writeFiles(cwd, { "src/deep/er/a.ts": `function ${name}() {}` });
    await waitForSymbol(name);
  }
});

it("exits when the client closes its input", async () => {
  expect(await trust(["serve", "--mcp"], { cwd: repositoryWith(shop) })).toEqual({
    status: 0,
    stdout: "",
    stderr: "",
  });
});
