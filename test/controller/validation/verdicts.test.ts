import { expect, it } from "vitest";
import { baselineOf, cleanBaseline, judgeGreen } from "../../../src/controller/validation/green.ts";
import { measure } from "../../../src/controller/validation/measure.ts";
import { judgeRed } from "../../../src/controller/validation/red.ts";
import { python } from "../../../src/languages/python.ts";
import { folderWith } from "../../support/folders.ts";
import { controllerIn } from "../../support/homes.ts";

function measured(outcomes: Record<string, string>, { status = 0, findings = [], errors = [] } = {}) {
  const tests = Object.entries(outcomes).map(([name, outcome]) => ({ file: "t", name, outcome }));
  return {
    checks: [{ tool: "lint", output: "", outcome: "reported", status: 0, report: findings }],
    tests: { tool: "runner", output: "", outcome: "reported", status, report: { tests, errors } },
  };
}

const kinds = (measurement, locked = ["t: a"], baseline = cleanBaseline, maxLint = 0) =>
  judgeGreen(measurement, locked, baseline, maxLint).problems.map(({ kind }) => kind);
const finding = (kind: string, line = 1) => ({ kind, file: "s", line, message: kind });

it("is green only when every locked test ran and passed", () => {
  expect(kinds(measured({ a: "passed" }))).toEqual([]);
  expect(kinds(measured({ a: "failed" }, { status: 1 }))).toEqual(["test"]);
  expect(kinds(measured({ a: "skipped" }))).toEqual(["not_run"]);
  expect(kinds(measured({ other: "passed" }))).toEqual(["not_run"]);
  expect(kinds(measured({}), [])).toEqual(["no_tests"]);
  expect(kinds(measured({ a: "passed" }, { status: 1 }))).toEqual(["error"]);
  expect(kinds({ ...measured({ a: "passed" }), buildFailure: "boom" })).toEqual(["build"]);
});

it("fails no change for old debt, and every change that adds to it", () => {
  const baseline = baselineOf(measured({ old: "failed", fine: "passed" }, { findings: [finding("lint")] }));
  const now = { a: "passed", old: "failed", fine: "passed" };

  expect(kinds(measured(now, { status: 1, findings: [finding("lint", 9)] }), ["t: a"], baseline)).toEqual([]);
  expect(kinds(measured(now, { findings: [finding("lint"), finding("lint")] }), ["t: a"], baseline)).toEqual([
    "lint",
  ]);
  expect(kinds(measured({ ...now, fine: "skipped" }), ["t: a"], baseline)).toEqual(["not_run"]);
});

it("tolerates as many lint errors as the policy says, and never a syntax error", () => {
  const findings = [finding("lint"), finding("syntax")];
  expect(kinds(measured({ a: "passed" }, { findings }), ["t: a"], cleanBaseline, 5)).toEqual(["syntax"]);
});

it("is red only when every test ran, failed and names a criterion, and every criterion has one", () => {
  const faults = (outcomes) =>
    judgeRed(measured(outcomes), ["t"], [{ number: 1 }, { number: 12 }], cleanBaseline).problems.map(
      ({ subject }) => subject,
    );

  expect(faults({ "AC-1: x": "failed", test_ac12_y: "failed" })).toEqual([]);
  expect(faults({ "AC-1, AC-12": "passed" })).toEqual([expect.stringContaining("passes before")]);
  expect(faults({ "AC-1 AC-12": "skipped" })).toEqual([expect.stringContaining("skipped")]);
  expect(faults({ "AC-12": "failed", hmac1: "failed" })).toEqual([
    "t: hmac1 names no criterion of the SPEC",
    "No test names AC-1",
  ]);
  expect(faults({})).toEqual([expect.stringContaining("No new test ran")]);
});

it("gives each way of not answering its own outcome, and none is green", async () => {
  const controller = await controllerIn(folderWith());
  Object.assign(controller.settings.sandbox.limits, { time: 3, memory: 200 * 2 ** 20 });
  const sandbox = await controller.lease();
  const scripts = {
    timeout: "sleep 99",
    out_of_memory: "python3 -c \"x = b'x' * 2**30\"",
    missing_tool: "nonesuch",
    no_report: "exit 0",
    bad_report: `echo '<testsuites><testsuite><testcase classname="t" file="t" name="a"/>' >"$REPORT"`,
  };

  for (const [outcome, script] of Object.entries(scripts)) {
    const tools = { profile: { checks: [] }, runner: { ...python.runners[0], script } };
    expect(kinds(await measure(sandbox, tools))).toEqual([outcome]);
  }
});
