import { expect, it } from "vitest";
import { measure } from "../../../src/controller/validation/measure.ts";
import { typescript as typescriptProfile } from "../../../src/languages/typescript.ts";
import { folderWith, repositoryWith, writeFiles } from "../../support/folders.ts";
import { controllerIn } from "../../support/homes.ts";
import { javascript, playOf, python } from "../../support/sample-projects.ts";
import { stage, submitting, writing } from "../../support/scripted-model.ts";

const oneTry = { ".trust/config.yaml": "pipeline:\n  max_repairs: 0\n  max_rewrites: 0\n" };
const manifest = (more = {}) => JSON.stringify({ type: "module", devDependencies: { vitest: "4" }, ...more });
const vitestFile = (body: string) => `import { expect, it } from "vitest";\n${body}\n`;

it("refuses a project whose tests it could not protect, before it asks the model", async () => {
  const cwd = repositoryWith({ "package.json": '{ "scripts": { "test": "node --test" } }' });
  const { run, fake } = await stage(playOf(javascript), { cwd });

  expect(await run("develop", "Add a timer")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("node --test"),
  });
  expect(fake.requests).toEqual([]);
});

it("stops for good when none of the project's tests loads", async () => {
  const cwd = repositoryWith({ "requirements.txt": "", "test_old.py": "import missing_module\n" });
  const { result } = await (await stage(playOf(python), { cwd })).json("develop", "Add a timer");

  expect(result).toMatchObject({ status: "failed", resumable: false, next: "trust run SPEC-001" });
  expect(result.reason).toContain("missing_module");
});

it("counts neither what the plan's packages break nor a new unhandled error as old debt", async () => {
  const old = `import ms from "ms";
it("weeks", () => expect(ms("1w")).toBe(604800000));
it("old debt", () => expect(1).toBe(2));
it("leaks", () => void Promise.reject(new Error("old leak")));`;
  const cwd = repositoryWith({
    ...oneTry,
    "package.json": manifest({ dependencies: { ms: "2.1.3" } }),
    "old.test.js": vitestFile(old),
  });
  writeFiles(cwd, { "draft.txt": "" });
  const play = playOf(javascript, {
    planner: [submitting({ ...javascript.plan, dependencies: ["ms@0.7.0"] })],
    implementer: [
      writing({ [javascript.source]: `Promise.reject(new Error("new leak"));\n${javascript.right}` }),
    ],
  });

  const { result } = await (await stage(play, { cwd })).json("develop", "Add a timer");
  expect(result.reason.split("\n").slice(1)).toEqual([
    "  - No test handled: Error: new leak",
    "  - old.test.js: weeks",
  ]);
  expect(result.uncommitted).toEqual(["draft.txt"]);
});

it("locks no test that the project's settings would not collect", async () => {
  const cwd = repositoryWith({
    ...oneTry,
    "requirements.txt": "",
    "pytest.ini": "[pytest]\ntestpaths = pkg\n",
    "pkg/test_old.py": "def test_old(): pass\n",
  });
  const play = playOf(python, { planner: [submitting({ ...python.plan, dependencies: [] })] });

  expect((await (await stage(play, { cwd })).json("develop", "Add a timer")).result.reason).toContain(
    "No new test ran",
  );
});

it("type-checks a project whose tsconfig.json has only references", async () => {
  const cwd = folderWith({
    "package.json": manifest({ devDependencies: { typescript: "5" } }),
    "tsconfig.json": '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }',
    "tsconfig.app.json": '{ "compilerOptions": { "noEmit": true, "lib": ["es5"] }, "include": ["src"] }',
    "src/a.ts": 'export const a: number = "text";\n',
  });
  const tools = { profile: typescriptProfile, runner: typescriptProfile.runners[0] };

  const { checks, tests } = await measure(await (await controllerIn(cwd)).lease(), tools);
  expect(checks[0].report).toMatchObject([{ kind: "types", file: "src/a.ts", line: 1 }]);
  expect(tests.outcome).toBe("missing_tool");
});
