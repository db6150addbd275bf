import type { RunSummary } from "../controller/history.ts";
import type { RunEvent } from "../controller/store/events.ts";
import { counted, formatDuration } from "../host/units.ts";
import { table } from "./terminal.ts";

const stageTitles: Record<string, string> = {
  plan: "Planning",
  setup: "Setting up the project",
  skeleton: "Writing the skeleton",
  tests: "Writing the tests",
  red: "Seeing the tests fail, in a clean sandbox",
  implement: "Implementing",
  validate: "Validating, in a clean sandbox",
  repair: "Repairing",
};

/** An event as a line of progress, if it is worth one. */
export function describeEvent(event: RunEvent): string | undefined {
  switch (event.type) {
    case "stage":
      return `▸ ${stageTitles[event.stage] ?? event.stage}${event.attempt > 1 ? ` (attempt ${event.attempt})` : ""}`;
    case "tool":
      return `  ${event.name} ${event.subject}${event.isError ? " (failed)" : ""}`;
    case "note":
      return event.text.replace(/^/gm, "  ");
    case "reply":
      return event.text.trim() ? `  “${abridged(event.text, 200)}”` : undefined;
  }
}

export function describeResult(result: Omit<RunSummary, "request" | "stage" | "startedAt">): string {
  const { spec, tests, tokens, files, branch, seconds } = result;
  const number = (value: number): string => value.toLocaleString("en");

  const rows = [
    spec && ["SPEC", `${spec.path} (${spec.criteria} criteria)`],
    files && [
      "Files",
      files.length > 12
        ? counted(files.length, "file")
        : files.filter((file) => file !== spec?.path).join(", "),
    ],
    tests && ["Tests", `${tests.passed} of ${tests.total} passed, in a clean sandbox`],
    branch && ["Branch", `${branch}${result.checkedOut ? " (checked out)" : ""}`],
    !!result.uncommitted?.length && [
      "Note",
      `It was tested with uncommitted work, such as ${result.uncommitted.join(", ")}`,
    ],
    tokens && [
      "Tokens",
      `${number(tokens.inputTokens)} in (${number(tokens.cachedTokens)} cached), ${number(tokens.outputTokens)} out`,
    ],
    seconds !== undefined && ["Time", formatDuration(seconds)],
    result.next && ["Next", result.next],
  ].filter((row) => Array.isArray(row));

  return [headline(result), result.reason, result.remedy, "", table(rows)]
    .filter((line) => line !== undefined)
    .join("\n");
}

export function abridged(text: string, length: number): string {
  const line = text.trim().replace(/\s+/g, " ");
  return line.length > length ? `${line.slice(0, length - 1)}…` : line;
}

function headline({ run, status, spec, snapshot }: Parameters<typeof describeResult>[0]): string {
  if (status === "succeeded") return `${snapshot ? "Built" : "Planned"}: ${spec?.title}`;
  return {
    failed: `Run ${run} failed.`,
    interrupted: `Run ${run} was cut short.`,
    running: `Run ${run} is going on.`,
  }[status];
}
