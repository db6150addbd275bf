import { expect, it } from "vitest";
import { detectLanguages } from "../../src/languages/profiles.ts";
import { python } from "../../src/languages/python.ts";
import { readJestJson } from "../../src/languages/reports/jest-json.ts";
import { readSarif } from "../../src/languages/reports/sarif.ts";

const readPytest = python.runners[0].read;

const junit = `<?xml version="1.0"?><testsuites><testsuite>
<testcase classname="tests.test_a" file="tests/test_a.py" name="007"/>
<testcase classname="tests.test_a.TestB" file="tests/test_a.py" name="test_b[é &amp; &#10;]"><failure message="m">1 &lt; 0</failure></testcase>
<testcase classname="tests.test_a" file="tests/test_a.py" name="test_c"><skipped/></testcase>
<testcase classname="tests.test_a" file="tests/test_a.py" name="test_d"><error>E       fixture 'db' not found</error></testcase>
<testcase classname="" file="tests/test_x.py" name="tests.test_x"><error message="collection failure"/></testcase>
</testsuite></testsuites>`;

const jest = JSON.stringify({
  testResults: [
    {
      name: "/workspace/a.test.js",
      status: "passed",
      assertionResults: [{ ancestorTitles: ["a"], title: "b", status: "todo" }],
    },
    { name: "/workspace/b.test.js", status: "failed", message: "cannot load", assertionResults: [] },
  ],
});

const place = {
  physicalLocation: { artifactLocation: { uri: "file:///workspace/a%20b.py" }, region: { startLine: 3 } },
};
const sarif = JSON.stringify({
  runs: [{ results: [{ ruleId: "parse", level: "error", message: { text: "bad" }, locations: [place] }] }],
});

it("reads each outcome from pytest, and keeps names as text", () => {
  const { tests, errors } = readPytest(junit);

  expect(tests.map(({ name, outcome }) => `${name} ${outcome}`)).toEqual([
    "007 passed",
    "TestB::test_b[é & \n] failed",
    "test_c skipped",
    "test_d broken",
  ]);
  expect(tests[1].message).toBe("1 < 0");
  expect(errors).toEqual([{ file: "tests/test_x.py", message: "collection failure" }]);
});

it("reads jest's JSON and SARIF", () => {
  expect(readJestJson(jest)).toEqual({
    tests: [{ file: "a.test.js", name: "a > b", outcome: "skipped" }],
    errors: [{ file: "b.test.js", message: "cannot load" }],
  });
  expect(readSarif(sarif, "parse")).toEqual([
    { kind: "syntax", file: "a b.py", line: 3, message: "bad (parse)" },
  ]);
});

it.each([
  ["JUnit", readPytest, junit],
  ["jest", readJestJson, jest],
  ["SARIF", readSarif, sarif],
])("refuses a %s report that is cut short at any point", (_name, read, text) => {
  for (let length = 0; length < text.length; length += 1) expect(() => read(text.slice(0, length))).toThrow();
});

it.each([
  [["package.json", "tsconfig.json", "a.ts", "b.config.js"], "typescript"],
  [["package.json", "a.js", "types.d.ts"], "javascript"],
  [["pyproject.toml", "a.py", "docs/a.js", "docs/b.js"], "python"],
  [["a.py", "b.py", "c.js"], "python"],
  [["README.md"], undefined],
])("takes %j for %s", (paths, language) => {
  expect(detectLanguages(paths)[0]?.id).toBe(language);
});
