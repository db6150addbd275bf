import type { TestResult } from "../../languages/reports/results.ts";
import type { Criterion } from "../spec/document.ts";
import { type Baseline, errorsOutsideTests } from "./green.ts";
import type { Measurement } from "./measure.ts";
import { findingProblem, newFindings, type Problem, testId, unknownProblem } from "./problems.ts";

export interface RedVerdict {
  /** With none, the tests can be locked. */
  problems: Problem[];
  tests: string[];
}

/** The criteria that a test's name ties it to: `AC-2` in a title, or `ac2` in a function's name. */
export function criteriaOf(name: string): number[] {
  return [...name.matchAll(/(?<![a-z])ac[-_ ]?(\d+)/gi)].map(([, digits]) => Number(digits));
}

/** Red means that every new test runs, fails, and is tied to criteria, and that every criterion has a test. */
export function judgeRed(
  measurement: Measurement,
  files: string[],
  criteria: Criterion[],
  baseline: Baseline,
): RedVerdict {
  const { checks, tests: reading } = measurement;
  // Once the tests are locked, nobody could mend a finding in them.
  const findings = newFindings(checks, baseline.findings).filter(({ file }) => files.includes(file));
  const problems = [
    ...checks.flatMap(unknownProblem),
    ...findings.map(findingProblem),
    ...unknownProblem(reading),
  ];
  if (reading.outcome !== "reported") return { problems, tests: [] };

  const tests = reading.report.tests.filter(({ file }) => files.includes(file));
  const numbers = criteria.map(({ number }) => number);
  const covered = new Set(tests.flatMap(({ name }) => criteriaOf(name)));
  const seen = new Set<string>();

  problems.push(...errorsOutsideTests(reading, baseline.errors));
  for (const test of tests) {
    const fault = seen.has(testId(test)) ? "has the same name as another" : testFault(test, numbers);
    const detail = test.outcome === "broken" ? test.message : undefined;
    if (fault) problems.push({ kind: "test", subject: `${testId(test)} ${fault}`, detail });
    seen.add(testId(test));
  }

  const uncovered = numbers.filter((number) => !covered.has(number)).map((number) => `AC-${number}`);
  if (tests.length === 0)
    problems.push({
      kind: "no_tests",
      subject: "No new test ran. Is each file where the runner's settings look for tests?",
    });
  else if (uncovered.length > 0)
    problems.push({ kind: "criteria", subject: `No test names ${uncovered.join(", ")}` });
  return { problems, tests: [...seen] };
}

function testFault({ name, outcome }: TestResult, criteria: number[]): string | undefined {
  if (outcome === "passed") return "passes before the code is written, so it proves nothing";
  if (outcome === "skipped") return "was skipped";
  if (outcome === "broken") return "could not be started";
  return criteriaOf(name).some((number) => criteria.includes(number))
    ? undefined
    : "names no criterion of the SPEC";
}
