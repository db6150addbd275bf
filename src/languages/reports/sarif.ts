import * as z from "zod";
import { type Finding, projectPath } from "./results.ts";

const location = z.object({
  physicalLocation: z.object({
    artifactLocation: z.object({ uri: z.string() }),
    region: z.object({ startLine: z.number() }).nullish(),
  }),
});

const result = z.object({
  ruleId: z.string().nullish(),
  level: z.string().default("warning"),
  message: z.object({ text: z.string() }),
  locations: z.array(location).default([]),
});

const log = z.object({ runs: z.array(z.object({ results: z.array(result) })).min(1) });

/** Reads a linter's errors and warnings from SARIF. Those of `syntaxRule` are syntax errors. */
export function readSarif(text: string, syntaxRule: string): Finding[] {
  const results = log.parse(JSON.parse(text)).runs.flatMap((run) => run.results);

  return results
    .filter(({ level }) => level === "error" || level === "warning")
    .map(({ ruleId, message, locations: [first] }) => ({
      kind: !ruleId || ruleId === syntaxRule ? "syntax" : "lint",
      file: projectPath(first?.physicalLocation.artifactLocation.uri ?? ""),
      line: first?.physicalLocation.region?.startLine ?? 1,
      message: ruleId ? `${message.text} (${ruleId})` : message.text,
    }));
}
