import { digest } from "../../host/digest.ts";
import type { Finding, TestResult } from "../../languages/reports/results.ts";
import type { Reading, Unknown } from "./measure.ts";

export interface Problem {
  kind: "build" | Finding["kind"] | "test" | "not_run" | "error" | "no_tests" | "criteria" | Unknown;
  /** One line. */
  subject: string;
  detail?: string;
}

const unknowns: Record<Unknown, string> = {
  timeout: "did not end within the time limit",
  out_of_memory: "ran out of memory",
  missing_tool: "is not installed",
  no_report: "ended without writing its report",
  bad_report: "gave no report that can be read",
};

export function testId({ file, name }: Pick<TestResult, "file" | "name">): string {
  return `${file}: ${name}`;
}

export function unknownProblem(reading: Reading<unknown>): Problem[] {
  if (reading.outcome === "reported") return [];
  return [
    {
      kind: reading.outcome,
      subject: `${reading.tool} ${unknowns[reading.outcome]}`,
      detail: reading.output,
    },
  ];
}

export function findingsOf(checks: Reading<Finding[]>[]): Finding[] {
  return checks.flatMap((check) => (check.outcome === "reported" ? check.report : []));
}

/** What identifies a finding when lines move. */
export function findingKey({ file, message }: Finding): string {
  return `${file}: ${message}`;
}

/** The findings beyond those that the project had before the run. */
export function newFindings(checks: Reading<Finding[]>[], old: string[]): Finding[] {
  const allowance = new Map<string, number>();
  for (const key of old) allowance.set(key, (allowance.get(key) ?? 0) + 1);

  return findingsOf(checks).filter((finding) => {
    const left = allowance.get(findingKey(finding)) ?? 0;
    allowance.set(findingKey(finding), left - 1);
    return left <= 0;
  });
}

export function findingProblem({ kind, file, line, message }: Finding): Problem {
  const [first, ...rest] = message.split("\n");
  return { kind, subject: `${file}:${line}: ${first}`, detail: rest.join("\n") || undefined };
}

/** Equal for two sets of problems that differ only in line numbers, times and the like. */
export function signature(problems: Problem[]): string {
  const outline = ({ kind, subject, detail = "" }: Problem): string => {
    const cause = kind === "test" ? (/^E .*/m.exec(detail)?.[0] ?? detail.split("\n")[0] ?? "") : "";
    return `${kind} ${subject.replace(/:\d+:/, ":")} ${cause.replace(/\d+/g, "")}`;
  };
  return digest(problems.map(outline).sort());
}

/** For a model: the first few in full, and the rest by name. */
export function describeProblems(problems: Problem[]): string {
  const shown = problems.slice(0, 50).map(({ kind, subject, detail }, index) => {
    const body = detail && index < 10 ? `\n${detail.trimEnd().replace(/^/gm, "    ")}` : "";
    return `- [${kind}] ${subject}${body}`;
  });
  return [...shown, ...(problems.length > 50 ? [`… and ${problems.length - 50} more`] : [])].join("\n");
}

/** For a person. */
export function listProblems(problems: Problem[]): string {
  const shown = problems.slice(0, 5).map(({ subject }) => `  - ${subject}`);
  return [...shown, ...(problems.length > 5 ? [`  … and ${problems.length - 5} more`] : [])].join("\n");
}
