import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { trust } from "../../support/cli.ts";
import { noKeys } from "../../support/fakes/index.ts";
import { folderWith, repositoryWith, runGit, writeFiles } from "../../support/folders.ts";
import { javascript, playOf } from "../../support/sample-projects.ts";
import { bash, calling, stage, submitting, writing } from "../../support/scripted-model.ts";

const { source, test, tests, right, wrong } = javascript;
const specFile = ".trust/specs/SPEC-001/spec.md";

it("plans, and then builds the SPEC as the user has edited it", async () => {
  const third = 'it("AC-3: converts more", () => expect(seconds("3m")).toBe(180));\n';
  const tester = (task: string) => [
    writing({ [test]: task.includes("No test names AC-3") ? tests + third : tests }),
  ];
  const { cwd, run, json, tasks } = await stage(playOf(javascript, { tester }));

  expect((await run("-p", "claude", "plan", "Build a timer")).stdout).toMatch(
    /Planned: timer.*trust run SPEC-001/s,
  );
  expect(existsSync(join(cwd, ".git"))).toBe(false);

  const planned = readFileSync(join(cwd, specFile), "utf8");
  const edited = planned.replace(
    "\n\n## Modules",
    "\n- AC-3: When given 3m, the timer shall return 180.\n\n## Modules",
  );
  writeFiles(cwd, { [specFile]: `\ufeff${edited.replaceAll("\n", "\r\n")}` });

  expect((await json("run", "spec-1")).result).toMatchObject({
    status: "succeeded",
    tests: { total: 3 },
    checkedOut: true,
  });
  expect(tasks("planner")).toHaveLength(1);
  expect(runGit(cwd, "show", `HEAD:${specFile}`)).toContain("AC-3");
  expect(runGit(cwd, "status", "--porcelain")).toBe("");

  const { runs } = (await json("runs")).result;
  expect(runs.map(({ request }) => request)).toEqual(["SPEC-001: timer", "Build a timer"]);
  expect((await run("runs", runs[0].run.slice(0, 6))).stdout).toMatch(
    /The tests were sent back.*Green: 3 of 3/s,
  );
  expect([(await run("runs", "nonesuch")).status, (await run("run", "SPEC-009")).status]).toEqual([1, 2]);
});

it("protects an existing project's tests, leaves its tree alone, and applies on request", async () => {
  const oldTests =
    'const { two } = require("./two.js");\nit("two", () => expect(two).toBe(2));\nit("old debt", () => expect(two).toBe(3));\n';
  const cwd = repositoryWith({
    "package.json": '{ "devDependencies": { "jest": "29" } }',
    "two.js": "exports.two = 2;\n",
    "two.test.js": oldTests,
  });
  const commonJs = (code: string) =>
    code.replace(
      /export (function seconds|const seconds =)/,
      (_all, how) => `exports.seconds = ${how.startsWith("f") ? "function" : ""}`,
    );
  const { run, json, tasks, heard } = await stage(
    {
      planner: [calling({ name: "grep", input: { pattern: "exports" } }), submitting(javascript.plan)],
      scaffolder: [writing({ [source]: commonJs(javascript.skeleton) })],
      tester: [
        writing({
          [test]: tests.replace(/import.*\nimport.*/, 'const { seconds } = require("../src/timer.js");'),
        }),
      ],
      implementer: [writing({ [source]: commonJs(right), "two.js": "exports.two = 22;\n" })],
      repairer: [writing({ "two.js": "exports.two = 2;\n" })],
    },
    { cwd },
  );

  const { result, stderr } = await json("develop", "Add a timer");
  expect(result, stderr).toMatchObject({
    status: "succeeded",
    tests: { passed: 3 },
    checkedOut: false,
    next: `trust apply ${result.run}`,
  });
  expect(heard("planner")).toEqual(["two.js:1:exports.two = 2;"]);
  expect(tasks("repairer")[0]).toContain("[test] two.test.js: two\n");
  expect(runGit(cwd, "status", "--porcelain", "--branch")).toBe("## main\n?? .trust/");

  expect((await run("apply")).stdout).toContain(source);
  runGit(cwd, "add", "--all");
  expect(runGit(cwd, "diff", "--cached", "trust/timer")).toBe("");
});

it("goes on without a package that the plan made up", async () => {
  const planner = [submitting({ ...javascript.plan, dependencies: ["ms@999.0.0"] })];
  const { json, tasks } = await stage(playOf(javascript, { planner }));

  expect((await json("develop", "Build a timer")).status).toBe(0);
  expect(tasks("scaffolder")[0]).toMatch(/None of the SPEC's packages.*ms@999/s);
});

it("replays a recording with no key to the same tree, and names a replay that diverges", async () => {
  const recording = join(folderWith(), "recording");
  const implementer = [writing({ [source]: wrong }), calling(bash("true"))];
  const { cwd, run } = await stage(playOf(javascript, { implementer }));
  expect((await run("develop", "Build a timer", "--record", recording)).status).toBe(0);

  async function replay(alter = (_folder: string) => {}) {
    const [copy, place] = [join(folderWith(), "copy"), folderWith()];
    cpSync(recording, copy, { recursive: true });
    alter(join(copy, "replies"));
    return { place, ...(await trust(["develop", "--replay", copy], { cwd: place, env: noKeys })) };
  }
  const replace = (file: string, from: string, to: string) => (folder: string) =>
    writeFileSync(join(folder, file), readFileSync(join(folder, file), "utf8").replace(from, to));

  const { place, stderr } = await replay();
  expect(stderr).toContain("come from a recording");
  expect(runGit(place, "rev-parse", "HEAD^{tree}")).toBe(runGit(cwd, "rev-parse", "HEAD^{tree}"));

  const diverged = (why: string) => ({
    status: 3,
    stdout: expect.stringMatching(new RegExp(`diverged.*${why}`)),
  });
  expect(await replay((folder) => rmSync(join(folder, "all.skeleton.1.2.json")))).toMatchObject(
    diverged("no reply"),
  );
  expect(await replay(replace("all.skeleton.1.1.json", source, ".envrc"))).toMatchObject(
    diverged("write failed"),
  );
  expect(await replay(replace("all.implement.1.1.json", "-1", "0"))).toMatchObject(
    diverged("all.repair.1.1.json"),
  );
});

it("fails for missing credentials before it looks for an engine", async () => {
  const env = { ...noKeys, DOCKER_HOST: "unix:///nonexistent.sock" };
  const { status, stderr } = await trust(["develop", "-p", "claude", "Build a timer"], {
    cwd: folderWith(),
    env,
  });

  expect(status).toBe(2);
  expect(stderr).toContain("ANTHROPIC_API_KEY");
});

it("shows a model's text as text", async () => {
  const planner = [
    {
      text: "\u001b]0;owned\u0007\u001b[2Jhello",
      ...submitting({ ...javascript.plan, title: "a\u001b[31mb" }),
    },
  ];
  const { stdout, stderr } = await (await stage({ planner })).run("plan", "Build a timer");

  expect(stderr).toContain("hello");
  expect(stdout + stderr).not.toContain("\u001b");
});
