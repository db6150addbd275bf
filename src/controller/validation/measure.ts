import { randomUUID } from "node:crypto";
import { messageOf } from "../../host/errors.ts";
import type { Check, LanguageProfile, TestRunner } from "../../languages/profile.ts";
import type { Finding, TestReport } from "../../languages/reports/results.ts";
import { headAndTail } from "../../protocol/head-and-tail.ts";
import { RunnerError } from "../sandbox/faults.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";

/** Each way in which a tool can give no answer has its own outcome, and none of them is a pass. */
export type Unknown = "timeout" | "out_of_memory" | "missing_tool" | "no_report" | "bad_report";

export type Reading<Report> = { tool: string; output: string } & (
  | { outcome: "reported"; status: number; report: Report }
  | { outcome: Unknown }
);

export interface Measurement {
  buildFailure?: string;
  checks: Reading<Finding[]>[];
  tests: Reading<TestReport>;
}

export interface Tools {
  profile: LanguageProfile;
  runner: TestRunner;
}

const maxReportBytes = 32 * 2 ** 20;

/** Runs the language's checks and then all the tests. */
export async function measure(sandbox: Sandbox, tools: Tools): Promise<Measurement> {
  // The checks go first, while none of the project's tests has had the chance to touch their tools.
  const checks = await runChecks(sandbox, tools.profile);
  const tests = await read(sandbox, tools.runner);

  if (tests.outcome === "reported") {
    for (const item of [...tests.report.tests, ...tests.report.errors])
      item.message &&= headAndTail(item.message, 2_000);
  }
  return { buildFailure: sandbox.buildFailure, checks, tests };
}

export function runChecks(sandbox: Sandbox, profile: LanguageProfile): Promise<Reading<Finding[]>[]> {
  return Promise.all(profile.checks.map((check) => read(sandbox, check)));
}

async function read<Report>(sandbox: Sandbox, check: Check<Report>): Promise<Reading<Report>> {
  const path = `/tmp/report-${randomUUID()}`;
  const env = { REPORT: path, NO_COLOR: "1" };
  const { outcome, status, output } = await sandbox.shell(check.script, [], { env, keepBytes: 4_000 });
  const reading = { tool: check.name, output };

  if (outcome !== "exited") return { ...reading, outcome };
  if (status === 127) return { ...reading, outcome: "missing_tool" };

  let text: string;
  try {
    text = String(await sandbox.read(path, maxReportBytes));
  } catch (error) {
    if (!(error instanceof RunnerError)) throw error;
    return { ...reading, outcome: error.code === "ENOENT" ? "no_report" : "bad_report" };
  }

  try {
    const report = check.read(text);
    // A check that fails and finds nothing has broken down, and what it wrote says why.
    const isEmptyFailure = status !== 0 && Array.isArray(report) && report.length === 0;
    if (!isEmptyFailure) return { ...reading, outcome: "reported", status, report };
    return { ...reading, outcome: "bad_report", output: `${output}\n${headAndTail(text, 1_000)}` };
  } catch (error) {
    return { ...reading, outcome: "bad_report", output: `${output}\n${headAndTail(messageOf(error), 500)}` };
  }
}
