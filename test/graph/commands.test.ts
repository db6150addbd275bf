import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { trust } from "../support/cli.ts";
import { folderWith, repositoryWith, runGit, writeFiles } from "../support/folders.ts";
import { shop } from "./projects.ts";

const json = async (cwd: string, ...args: string[]) =>
  JSON.parse((await trust([...args, "--json"], { cwd })).stdout);
const exported = async (cwd: string) =>
  (await trust(["export"], { cwd })).stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

it("answers from a subfolder with no index yet, and writes nothing into the project", async () => {
  const root = repositoryWith(shop);

  expect(await json(join(root, "web"), "find", "persist")).toMatchObject({
    results: [{ file: "src/session.ts", line: 7 }],
  });
  expect(runGit(root, "status", "--porcelain", "--ignored")).toBe("");
});

it.each([
  [["index"], 0, "5 files (typescript 5)"],
  [["sync"], 0, "Read 5 files"],
  [["status"], 0, "1 route"],
  [["files", "web"], 0, "web/form.ts  typescript, 1 symbol"],
  [["show", "persist"], 0, "    8 |   return [user];"],
  [["trace", "loginHandler", "persist"], 0, "↓ calls  [scope 0.98]  src/session.ts:4  persist(user)"],
  [["explain", "how is a session created"], 0, "## primary_trace"],
  [["impact", "src/session.ts"], 0, "Risk: MEDIUM"],
  [["routes"], 0, "<- submit"],
  [["find", "persits"], 1, "Not found. Similar names: persist."],
  [["show", "persits"], 1, "Similar names: persist."],
  [["trace", "persist", "loginHandler"], 1, "No path was found."],
  [["impact", "persist", "--min-confidence", "80"], 2, "from 0 to 1"],
  [["find", " "], 2, "name:"],
  [["serve"], 2, "trust serve --mcp"],
])("trust %j exits with %i", async (args, status, text) => {
  const result = await trust(args, { cwd: folderWith(shop) });

  expect(result.stdout + result.stderr).toContain(text);
  expect(result.status).toBe(status);
});

it("exports an edge a line, with its evidence", async () => {
  expect(await exported(folderWith(shop))).toContainEqual({
    kind: "calls",
    from: { name: "createSession", kind: "function", file: "src/session.ts", line: 3 },
    to: { name: "persist", kind: "function", file: "src/session.ts", line: 7 },
    provenance: "scope",
    confidence: 0.98,
    evidence: { file: "src/session.ts", line: 4, column: 10, endLine: 4, text: "persist(user)" },
  });
});

it("prints control characters in source as plain text", async () => {
  const cwd = folderWith({ "a.ts": 'function f() { return "\u001b[2J\u0007x"; }' });
  expect((await trust(["show", "f"], { cwd })).stdout).toContain('return "x";');
});

it("adds the checker's answers with --precise, keeps those that an edit cannot touch, and loads no plugin", async () => {
  const cwd = folderWith({
    "tsconfig.json": `{ "compilerOptions": { "plugins": [{ "name": "./plugin.cjs" }] } }`,
    "plugin.cjs": `require("fs").writeFileSync(__dirname + "/ran", "");`,
    "kinds.ts": `class Cat { speak() {} } class Dog { speak() {} }
      export declare function pick<K extends "cat" | "dog">(kind: K): { cat: Cat; dog: Dog }[K];`,
    "main.ts": `import { pick } from "./kinds"; pick("dog").speak();`,
    "apart.ts": "export function a() { a(); }",
  });
  const calls = async () =>
    (await exported(cwd))
      .filter(({ kind }) => kind === "calls")
      .map(({ to, confidence }) => `${to.name} ${confidence}`);
  expect(await calls()).toEqual(["a 0.98", "pick 0.95"]);

  expect(await json(cwd, "index", "--precise")).toMatchObject({ preciseFiles: 4 });
  expect(await calls()).toEqual(["a 1", "pick 1", "Dog.speak 1"]);

  writeFiles(cwd, { "kinds.ts": "export function pick(kind: string) {}" });
  expect(await calls()).toEqual(["a 1", "pick 0.95"]);
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});
