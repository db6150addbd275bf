import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { Graph } from "../../src/graph/graph.ts";
import { explain } from "../../src/graph/queries/explain.ts";
import { files } from "../../src/graph/queries/files.ts";
import { find } from "../../src/graph/queries/find.ts";
import { ask } from "../../src/graph/queries/query.ts";
import { status } from "../../src/graph/queries/status.ts";
import { workingTree } from "../../src/graph/working-tree.ts";
import { findProject } from "../../src/host/project.ts";
import { folderWith, repositoryWith, runGit, writeFiles } from "../support/folders.ts";
import { allEdges, graphOf, newGraph, shop } from "./projects.ts";
import { versions } from "./versions.ts";

async function everything(graph: Graph) {
  return {
    edges: await allEdges(graph, 0),
    status: await ask(graph, status, {}),
    symbols: await ask(graph, find, { name: "*", limit: 1000 }),
    explanation: await ask(graph, explain, { question: "how does main run the store" }),
  };
}

/** A graph over files in memory, whose stamps are their contents. */
function graphOver(contents: Map<string, string>) {
  const source = {
    list: async () => [...contents].map(([path, stamp]) => ({ path, stamp: `=${stamp}` })),
    read: async (entries: { path: string }[]) =>
      entries.map(({ path }) => Buffer.from(contents.get(path) ?? "")),
  };
  return new Graph(source, join(folderWith(), "graph.db"));
}

it.each(Object.entries(versions))(
  "gives what a fresh index would after any edits and syncs: %s",
  async (_, choices) => {
    const paths = Object.keys(choices);
    const edit = fc.constantFrom(...paths).chain((path) =>
      fc.record({
        path: fc.constant(path),
        text: fc.constantFrom(undefined, ...choices[path]),
        shift: fc.boolean(),
      }),
    );
    const rounds = fc.array(fc.array(edit, { minLength: 1, maxLength: 3 }), { minLength: 4, maxLength: 8 });

    const property = fc.asyncProperty(rounds, async (batches) => {
      const contents = new Map(paths.map((path) => [path, choices[path][0]]));
      const graph = graphOver(contents);
      expect((await allEdges(graph)).length).toBeGreaterThan(5);

      for (const batch of batches) {
        for (const { path, text, shift } of batch) {
          if (text === undefined) contents.delete(path);
          else contents.set(path, shift ? `\n${text}` : text);
        }
        expect(await everything(graph)).toEqual(await everything(graphOver(contents)));
      }
    });
    await fc.assert(property, { numRuns: 15 });
  },
);

it("answers from an edit made straight before the query, even one of the same size", async () => {
  const root = repositoryWith({ "a.ts": "function aaa() {}" });
  const graph = newGraph(root);
  await graph.sync();

  writeFiles(root, { "a.ts": "function bbb() {}" });
  expect((await ask(graph, find, { name: "bbb" })).results).toHaveLength(1);
  expect((await ask(graph, find, { name: "aaa" })).results).toEqual([]);
});

it("moves a caller's edge when only the callee's file changes, and leaves the caller alone for an edit to a body", async () => {
  const lib = (body: string, made: string) =>
    `class A { run() { ${body} } } class B { run() {} } export function make() { return new ${made}(); }`;
  const root = repositoryWith({
    "lib.ts": lib("", "A"),
    "a.ts": `import { make } from "./lib"; make().run();`,
  });
  const graph = newGraph(root);
  await graph.sync();

  writeFiles(root, { "lib.ts": lib("\n\nconsole.log(1);", "A") });
  expect(await graph.sync()).toEqual({ read: 1, removed: 0, resolved: 1 });

  writeFiles(root, { "lib.ts": lib("", "B") });
  expect(await graph.sync()).toEqual({ read: 1, removed: 0, resolved: 2 });
  expect((await allEdges(graph)).map(({ to }) => to.name)).toContain("B.run");
});

it("gives what a fresh index would after a checkout 60 commits away", async () => {
  const root = repositoryWith(shop);
  for (let step = 1; step <= 60; step++) {
    writeFiles(root, {
      [`src/step${step}.ts`]: `import { step${step - 1} } from "./step${step - 1}"; export const step${step} = () => step${step - 1}();`,
      "src/session.ts": `import { step${step} } from "./step${step}"; export function createSession() { step${step}(); }`,
    });
    runGit(root, "add", "--all");
    runGit(root, "commit", "--message=Step");
  }
  const graph = newGraph(root);
  await graph.sync();

  for (const commit of ["HEAD~60", "main"]) {
    runGit(root, "checkout", commit);
    expect(await everything(graph)).toEqual(await everything(newGraph(root)));
  }
});

it("indexes tracked source in any folder, and lists every skipped file with the reason", async () => {
  const root = repositoryWith({
    "src/build/a.ts": "export const a = 1;",
    "源码/工具 b.py": "def 求和(): ...",
    "broken.ts": "\nfunction (",
    "deep.ts": "[".repeat(200_000),
    "tsconfig.json": "{ nope }",
    "big.js": "//".padEnd(3_000_000, "\n"),
    "bundle.js": "a();".repeat(5000),
    "wide.py": Buffer.from("\ufeffx = 1", "utf16le"),
    "Main.java": "class Main {}",
    ".gitignore": "ignored/",
  });
  writeFiles(root, { "ignored/c.ts": "", "node_modules/x/index.js": "", "nested/d.ts": "" });
  runGit(join(root, "nested"), "init");
  symlinkSync("/etc/passwd", join(root, "link.py"));

  const answer = await ask(newGraph(root), files, {});
  expect(answer.files.map(({ path }) => path)).toEqual([
    "broken.ts",
    "deep.ts",
    "src/build/a.ts",
    "源码/工具 b.py",
  ]);
  expect(Object.fromEntries(answer.skippedFiles.map(({ path, reason }) => [path, reason]))).toEqual({
    "Main.java": "its language is not supported",
    "big.js": "larger than 2 MiB",
    "broken.ts": "syntax error at line 2",
    "bundle.js": "minified",
    "deep.ts": "nested too deeply to read",
    "link.py": "symbolic link",
    nested: expect.stringContaining("another git repository"),
    "tsconfig.json": expect.stringMatching(/not valid.*line 1/),
    "wide.py": expect.stringContaining("not UTF-8"),
  });
});

it("honours .gitignore in a folder that is no repository, and forgets a deleted file", async () => {
  const root = folderWith({ ".gitignore": "out/", "out/a.js": "", "b.js": "", "c.js": "" });
  const graph = newGraph(root);
  await graph.sync();

  rmSync(join(root, "c.js"));
  expect((await ask(graph, files, {})).files).toMatchObject([{ path: "b.js" }]);
});

it("gives the same graph for files with a byte order mark and CRLF, after text outside ASCII", async () => {
  const clean = Object.fromEntries(
    Object.values(versions).flatMap((choices) =>
      Object.entries(choices).map(([path, [text]]) => [
        path,
        /\.(ts|go|rs)$/.test(path) ? `/* é 😀 */ ${text}` : text,
      ]),
    ),
  );
  const saved = Object.entries(clean).map(([path, text]) => [path, `\ufeff${text.replaceAll("\n", "\r\n")}`]);
  const edges = await allEdges(graphOf(clean));

  expect(await allEdges(graphOf(Object.fromEntries(saved)))).toEqual(edges);
  expect(edges.filter(({ kind, evidence }) => kind === "calls" && !evidence.text.endsWith(")"))).toEqual([]);
});

it("gives the same graph from worker threads as from syncs of a few files", async () => {
  const contents = new Map<string, string>();
  const grown = graphOver(contents);

  for (let part = 0; part < 8; part++) {
    for (let at = 10 * part; at < 10 * part + 10; at++) {
      const body = `    f${at + 1}()\n${"    x = [1, 2, 3]\n".repeat(1200)}`;
      contents.set(`m${at}.py`, `from m${at + 1} import f${at + 1}\ndef f${at}():\n${body}`);
    }
    await grown.sync();
  }

  const edges = await allEdges(graphOver(contents));
  expect(edges).toHaveLength(2 * 79);
  expect(edges).toEqual(await allEdges(grown));
});

it("refuses a project past the limit without reading it", async () => {
  const entries = Array.from({ length: 100_001 }, (_, at) => ({ path: `${at}.py`, stamp: "1" }));
  const source = { list: async () => entries, read: () => Promise.reject(new Error("was read")) };

  await expect(new Graph(source, join(folderWith(), "graph.db")).sync()).rejects.toThrow(
    "up to 100,000 files",
  );
});

it("rebuilds an index that is damaged", async () => {
  const indexFile = join(folderWith(), "graph.db");
  const graph = new Graph(workingTree(findProject(folderWith(shop))), indexFile);
  const before = await allEdges(graph);

  writeFileSync(indexFile, readFileSync(indexFile).fill("x", 20));
  expect(await allEdges(graph)).toEqual(before);
});

it("runs no filter or fsmonitor of the repository's", async () => {
  const root = repositoryWith({ ".gitattributes": "*.ts filter=spy", "a.ts": "function a() {}" });
  const marks = folderWith({ ran: "" });
  for (const key of ["filter.spy.clean", "core.fsmonitor"])
    runGit(root, "config", key, `echo ran >>${marks}/ran; cat`);
  writeFiles(root, { "a.ts": "function b() {}" });

  expect((await ask(newGraph(root), find, { name: "b" })).results).toHaveLength(1);
  expect(readFileSync(join(marks, "ran"), "utf8")).toBe("");
});
