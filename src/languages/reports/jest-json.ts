import * as z from "zod";
import { projectPath, type TestReport, type TestResult } from "./results.ts";

const assertion = z.object({
  ancestorTitles: z.array(z.string()),
  title: z.string(),
  status: z.string(),
  failureMessages: z.array(z.string()).nullish(),
});

const suite = z.object({
  name: z.string(),
  status: z.string(),
  message: z.string().default(""),
  assertionResults: z.array(assertion),
});

const run = z.object({ testResults: z.array(suite), unhandledErrors: z.array(z.string()).default([]) });

/** Reads the JSON report that jest and vitest both write. */
export function readJestJson(text: string): TestReport {
  const { testResults, unhandledErrors } = run.parse(JSON.parse(text));
  const report: TestReport = { tests: [], errors: unhandledErrors.map((message) => ({ file: "", message })) };

  for (const { name, status, message, assertionResults } of testResults) {
    const file = projectPath(name);
    const tests = assertionResults.map((result) => toTest(file, result));
    for (const test of tests) report.tests.push(test);

    if (status === "failed" && !tests.some(({ outcome }) => outcome === "failed")) {
      report.errors.push({ file, message: message || "The file failed outside any test." });
    }
  }
  return report;
}

function toTest(file: string, result: z.infer<typeof assertion>): TestResult {
  const name = [...result.ancestorTitles, result.title].join(" > ");
  if (result.status === "passed") return { file, name, outcome: "passed" };
  if (result.status !== "failed") return { file, name, outcome: "skipped" };

  const message = (result.failureMessages ?? [])
    .join("\n")
    .replace(/\n +at .*(node_modules|node:|<anonymous>).*/g, "");
  return { file, name, outcome: "failed", message };
}
