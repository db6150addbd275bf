import type { TestReport, TestResult } from "../../languages/reports/results.ts";
import type { Measurement, Reading } from "./measure.ts";
import {
  findingKey,
  findingProblem,
  findingsOf,
  newFindings,
  type Problem,
  testId,
  unknownProblem,
} from "./problems.ts";

/** How the project stood before the run. What passed must go on passing, and old faults fail no new change. */
export interface Baseline {
  passing: string[];
  failing: string[];
  /** Faults outside any test. */
  errors: string[];
  findings: string[];
  buildFails: boolean;
}

export interface Verdict {
  /** Green means none. */
  problems: Problem[];
  passed: number;
  required: number;
}

export const cleanBaseline: Baseline = {
  passing: [],
  failing: [],
  errors: [],
  findings: [],
  buildFails: false,
};

export function baselineOf({ buildFailure, checks, tests }: Measurement): Baseline {
  const report = tests.outcome === "reported" ? tests.report : { tests: [], errors: [] };
  const failing = new Set(report.tests.filter(hasFailed).map(testId));
  const passing = new Set(report.tests.filter(({ outcome }) => outcome === "passed").map(testId));

  return {
    passing: [...passing].filter((id) => !failing.has(id)),
    failing: [...failing],
    errors: tests.outcome === "reported" ? errorsOutsideTests(tests, []).map(({ subject }) => subject) : [],
    findings: findingsOf(checks).map(findingKey),
    buildFails: buildFailure !== undefined,
  };
}

/** Green means that every locked test, and every test that passed before, ran and passed, and no check objects. */
export function judgeGreen(
  measurement: Measurement,
  locked: string[],
  baseline: Baseline,
  maxLintErrors: number,
): Verdict {
  const { buildFailure, checks, tests } = measurement;
  const required = [...new Set([...locked, ...baseline.passing])];
  const findings = newFindings(checks, baseline.findings);
  const toleratesLint = findings.filter(({ kind }) => kind === "lint").length <= maxLintErrors;

  const problems: Problem[] = [
    ...(buildFailure && !baseline.buildFails
      ? [{ kind: "build" as const, subject: "The build failed", detail: buildFailure }]
      : []),
    ...checks.flatMap(unknownProblem),
    ...findings.filter(({ kind }) => kind !== "lint" || !toleratesLint).map(findingProblem),
    ...unknownProblem(tests),
    ...(locked.length === 0 ? [{ kind: "no_tests" as const, subject: "No test is locked" }] : []),
  ];
  if (tests.outcome !== "reported") return { problems, passed: 0, required: required.length };

  const passed = new Set(tests.report.tests.filter(({ outcome }) => outcome === "passed").map(testId));
  const failures = tests.report.tests.filter(hasFailed);
  const failed = new Set(failures.map(testId));
  const failedBefore = new Set(baseline.failing);

  const testProblems: Problem[] = [
    ...errorsOutsideTests(tests, baseline.errors),
    ...failures
      .filter((test) => !failedBefore.has(testId(test)))
      .map((test) => ({ kind: "test" as const, subject: testId(test), detail: test.message })),
    ...required
      .filter((id) => !passed.has(id) && !failed.has(id))
      .map((id) => ({ kind: "not_run" as const, subject: `${id} did not run` })),
  ];
  const count = required.filter((id) => passed.has(id) && !failed.has(id)).length;
  return { problems: [...problems, ...testProblems], passed: count, required: required.length };
}

/** Less those whose subjects are `known`. */
export function errorsOutsideTests(
  tests: Reading<TestReport> & { outcome: "reported" },
  known: string[],
): Problem[] {
  const { report, status, tool, output } = tests;
  const problems = report.errors.map(({ file, message }): Problem => {
    const subject = file ? `${file} failed outside any test` : `No test handled: ${message.split("\n")[0]}`;
    return { kind: "error", subject, detail: message };
  });

  if (status !== 0 && problems.length === 0 && !report.tests.some(hasFailed)) {
    problems.push({
      kind: "error",
      subject: `${tool} exited with status ${status}, though no test failed`,
      detail: output,
    });
  }
  return problems.filter(({ subject }) => !known.includes(subject));
}

function hasFailed({ outcome }: TestResult): boolean {
  return outcome === "failed" || outcome === "broken";
}

/** Whether `a` is at least as near to green as `b`. */
export function isNoWorse(a: Verdict, b: Verdict): boolean {
  return a.passed === b.passed ? a.problems.length <= b.problems.length : a.passed > b.passed;
}
