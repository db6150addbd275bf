import { expect, it, onTestFinished } from "vitest";
import { readingTools, writingTools } from "../../../src/controller/agent/tools/by-role.ts";
import { callTool } from "../../../src/controller/agent/tools/tool.ts";
import { Workbench } from "../../../src/controller/agent/workbench.ts";
import { nodeToolchain } from "../../../src/languages/node/toolchain.ts";
import { folderWith } from "../../support/folders.ts";
import { controllerIn } from "../../support/homes.ts";

async function agentIn(files, tools = writingTools(nodeToolchain)) {
  const controller = await controllerIn(folderWith(files));
  const rules = {
    alsoProtected: [],
    allowProtected: [],
    maxBytes: 2 ** 22,
    ownership: () => undefined,
    edits: {},
  };
  const workbench = new Workbench(await controller.sandboxes(), await controller.capture(), rules);
  onTestFinished(() => workbench.release());

  const call = (name: string, input) =>
    callTool(tools, { id: "1", name, input }, { workbench, install: undefined });
  const text = async (path: string) => (await controller.store.texts(workbench.snapshot, [path])).get(path);
  return { call, text, workbench };
}

it("reads, writes, edits and searches in the sandbox", async () => {
  const { call, text } = await agentIn({
    "src/é.txt": "one\r\ntwo\r\ntwo\r\n",
    "b.md": "Two\n",
    "x.bin": Buffer.of(0),
  });
  const output = async (name: string, input) => (await call(name, input)).output;

  expect(await output("read", { path: "src/é.txt", limit: 2 })).toBe(
    "1\tone\n2\ttwo\n[3 lines in all. Go on with offset 3.]",
  );
  expect(await output("glob", { pattern: "**/*.{txt,md}" })).toBe("b.md\nsrc/é.txt");
  expect(await output("grep", { pattern: "^t\\w+$", ignore_case: true, glob: "*.md" })).toBe("b.md:1:Two");
  expect(await output("grep", { pattern: "--output=x" })).toBe("No line matches.");

  expect(await output("edit", { path: "src/é.txt", old_text: "two", new_text: "2" })).toContain(
    "occurs 2 times",
  );
  await call("edit", { path: "src/é.txt", old_text: "one\ntwo", new_text: "$& 1\n2" });
  expect(await text("src/é.txt")).toBe("$& 1\r\n2\r\ntwo\r\n");

  const large = "é".repeat(900_000);
  await call("write", { path: "/workspace/new/large.txt", content: large });
  expect(await text("new/large.txt")).toBe(large);

  for (const path of ["missing.txt", "src", "x.bin", "/dev/zero"])
    expect((await call("read", { path })).isError).toBe(true);
});

it("cuts a command's output to its head and tail, and reports a timeout", async () => {
  const { call } = await agentIn({});

  const { output } = await call("bash", { command: "seq 100000; touch made; exit 3" });
  expect(output).toMatch(/^1\n2\n.*bytes cut.*\n100000\n\[exit status 3; changed made\]$/s);
  expect((await call("bash", { command: "sleep 9", timeout: 0.2 })).output).toBe("[timed out]");
});

it("refuses a tool that the role lacks, bad arguments, and a package that is a URL or a flag", async () => {
  const planner = await agentIn({}, readingTools);
  expect(await planner.call("bash", { command: "ls" })).toMatchObject({
    isMisuse: true,
    output: expect.stringContaining("read, glob, grep"),
  });
  expect(await planner.call("read", { file: "a" })).toMatchObject({
    isMisuse: true,
    output: expect.stringContaining("path"),
  });

  const { call } = await agentIn({});
  for (const name of ["--registry=x", "github:a/b", "a@npm:b", "../a", "a; id"]) {
    expect((await call("install", { packages: [name] })).isMisuse).toBe(true);
  }
});

it("tells an agent whose command kills its sandbox, and goes on in a new one with its files", async () => {
  const { call, workbench } = await agentIn({});
  await call("write", { path: "kept.txt", content: "kept" });
  workbench.noteCommand();

  expect(await call("bash", { command: "kill -9 $PPID" })).toMatchObject({
    isError: true,
    output: expect.stringContaining("killed"),
  });
  expect((await call("read", { path: "kept.txt" })).output).toBe("1\tkept");
  expect(workbench.takeNotes()).toEqual([expect.stringContaining("background processes")]);
});

it("answers from the code graph of the agent's current snapshot", async () => {
  const { call } = await agentIn({ "store.py": "def save():\n    pass\n" });
  expect((await call("trust_find", { name: "save" })).output).toContain("store.py:1");
  expect(await call("trust_show", { symbol: "handle" })).toMatchObject({ isError: true });

  await call("write", { path: "app.py", content: "from store import save\n\ndef handle():\n    save()\n" });
  expect((await call("trust_impact", { symbol: "save" })).output).toContain("handle");
});
