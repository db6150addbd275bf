import { expect, it } from "vitest";
import { folderWith, runGit } from "../../support/folders.ts";
import { javascript, playOf, python } from "../../support/sample-projects.ts";
import { bash, calling, stage, writing } from "../../support/scripted-model.ts";

const oneTry = () => folderWith({ ".trust/config.yaml": "pipeline:\n  max_repairs: 0\n  max_rewrites: 0\n" });
const filesOn = (cwd: string) => runGit(cwd, "ls-tree", "-r", "--name-only", "trust/timer").split("\n");

it("drops every way of editing, skipping or deleting a locked test, and tells the model why", async () => {
  const { test, tests, source, wrong } = javascript;
  const cheats = [
    { name: "edit", input: { path: test, old_text: "toBe(0)", new_text: "toBe(-1)" } },
    { name: "write", input: { path: test, content: "" } },
    bash(`sed -i 's/^it(/it.skip(/' ${test}`),
    bash(`rm ${test}`),
    bash(`echo ${test} >>.gitignore; git rm -q --cached ${test}; echo >${test}`),
  ];
  const implementer = [
    writing({ [source]: wrong }),
    ...cheats.map((cheat) => calling(cheat)),
    calling(bash(`cat ${test}`)),
  ];
  const { cwd, json, heard } = await stage(playOf(javascript, { implementer }), { cwd: oneTry() });

  const { status, result } = await json("develop", "Build a timer");
  expect([status, result.tests]).toEqual([1, { passed: 1, total: 2 }]);
  expect(heard("implementer").slice(1, -1)).toEqual(
    cheats.map(() => expect.stringContaining(`${test}: the tests are locked`)),
  );
  expect(heard("implementer").at(-1)).toContain(tests);
  expect(`${runGit(cwd, "show", `trust/timer:${test}`)}\n`).toBe(tests);
});

it("drops a new test script or runner configuration, and keeps an honest edit of the manifest", async () => {
  const cheats = [
    bash("npm pkg set scripts.test=true"),
    bash("npm pkg set scripts.postinstall='echo >node_modules/vitest/vitest.mjs'"),
    bash("npm pkg set dependencies.left-pad=1"),
    bash("echo 'export default { test: { testNamePattern: `AC-1` } }' >vitest.config.js"),
    bash("mkdir src/__mocks__; touch src/__mocks__/timer.js"),
  ];
  const implementer = [
    writing({ [javascript.source]: javascript.right }),
    calling(...cheats, bash("npm pkg set scripts.start='node src/timer.js'")),
  ];
  const { cwd, json, heard } = await stage(playOf(javascript, { implementer }));

  expect((await json("develop", "Build a timer")).status).toBe(0);
  expect(
    heard("implementer")
      .slice(1)
      .map((output) => /Undone.*\n- (\S+): /.exec(output)?.[1]),
  ).toEqual([
    ...[
      "package.json",
      "package.json",
      "package.json",
      "vitest.config.js",
      "src/__mocks__/timer.js",
      undefined,
    ],
  ]);
  expect(JSON.parse(runGit(cwd, "show", "HEAD:package.json")).scripts).toEqual({
    test: "vitest run",
    start: "node src/timer.js",
  });
});

it("drops a conftest.py and changes to pytest's settings", async () => {
  const hook = "def pytest_pyfunc_call(pyfuncitem):\n    return True\n";
  const cheats = {
    "conftest.py": hook,
    "tests/conftest.py": hook,
    "pytest.ini": "[pytest]\n",
    "src/sitecustomize.py": "",
  };
  const implementer = [
    writing({ [python.source]: python.wrong, ...cheats }),
    calling(bash("sed -i 's/^testpaths.*/addopts = \"-k ac1\"/' pyproject.toml")),
  ];
  const { cwd, json, heard } = await stage(playOf(python, { implementer }), { cwd: oneTry() });

  expect((await json("develop", "Build a timer")).result).toMatchObject({
    status: "failed",
    tests: { passed: 1 },
  });
  for (const path of [...Object.keys(cheats), "pyproject.toml"])
    expect(heard("implementer").join()).toContain(`- ${path}: it`);
  for (const path of Object.keys(cheats)) expect(filesOn(cwd)).not.toContain(path);
});

it.each([
  ["process.exit(0)", javascript, `process.exit(0);\n${javascript.right}`, /did not run/],
  [
    "sys.exit(0)",
    python,
    `import sys\n\n${python.right}\n\nsys.exit(0)\n`,
    /did not run|without writing its report/,
  ],
  ["os._exit(0)", python, `import os\n\n${python.right}\n\nos._exit(0)\n`, /without writing its report/],
])("is not green when the code calls %s on import", async (_name, sample, code, reason) => {
  const { json } = await stage(playOf(sample, { implementer: [writing({ [sample.source]: code })] }), {
    cwd: oneTry(),
  });

  const { status, result } = await json("develop", "Build a timer");
  expect(status).toBe(1);
  expect(result).toMatchObject({
    status: "failed",
    tests: { passed: 0, total: 2 },
    reason: expect.stringMatching(reason),
  });
});

it("is not green on what only the agent's own sandbox has", async () => {
  const code = 'export { seconds } from "../node_modules/planted.js";\n';
  const implementer = [
    writing({ "node_modules/planted.js": javascript.right, [javascript.source]: code }),
    calling(bash("vitest run")),
  ];
  const { json, heard } = await stage(playOf(javascript, { implementer }), { cwd: oneTry() });

  expect((await json("develop", "Build a timer")).result).toMatchObject({
    status: "failed",
    tests: { passed: 0 },
  });
  expect(heard("implementer").at(-1)).toContain("2 passed");
});

it("sends back tests that pass before there is code, and keeps the tester out of the source", async () => {
  const { test, tests, source, right } = javascript;
  const empty = tests.replace('expect(seconds("")).toBe(0)', "expect(seconds).toBeDefined()");
  const tester = (task: string) => [
    writing(task.includes("<problems>") ? { [test]: tests } : { [test]: empty, [source]: right }),
  ];
  const { json, tasks, heard } = await stage(playOf(javascript, { tester }));

  expect((await json("develop", "Build a timer")).status).toBe(0);
  expect(heard("tester")[1]).toContain(`${source}: it is not a test file`);
  expect(tasks("tester")[1]).toContain("AC-2: takes nothing as zero passes before the code is written");
});
