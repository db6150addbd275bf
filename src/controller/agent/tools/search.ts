import * as z from "zod";
import type { CallOutcome } from "../loop.ts";
import { defineTool, outputBytes, type ToolContext } from "./tool.ts";

const pattern = z
  .string()
  .min(1)
  .max(2_000)
  .regex(/^[^\0]*$/);

export const glob = defineTool({
  name: "glob",
  description:
    "Lists the project's files that match a pattern, such as src/**/*.ts. Ignored files are left out.",
  input: z.object({ pattern }),
  run: (input, context) =>
    search(context, "No file matches.", ["ls-files", "--", ...pathspecs(input.pattern)]),
});

export const grep = defineTool({
  name: "grep",
  description: "Finds lines in the project's files by a Perl-style regular expression.",
  input: z.object({
    pattern,
    glob: pattern.default("**").describe("Only in files that match this, such as **/*.py."),
    ignore_case: z.boolean().default(false),
  }),

  run(input, context) {
    const flags = ["--line-number", "-I", "--perl-regexp", ...(input.ignore_case ? ["--ignore-case"] : [])];
    return search(context, "No line matches.", [
      "grep",
      ...flags,
      "-e",
      input.pattern,
      "--",
      ...pathspecs(input.glob),
    ]);
  },
});

/** Git's globs have no braces, so `*.{ts,js}` becomes two. */
function pathspecs(pattern: string): string[] {
  const [, before, choices, after] = /^(.*?)\{([^{}]*)\}([^{]*)$/.exec(pattern) ?? [];
  return (choices?.split(",").map((choice) => before + choice + after) ?? [pattern]).map(
    (one) => `:(glob)${one}`,
  );
}

async function search({ workbench }: ToolContext, nothing: string, args: string[]): Promise<CallOutcome> {
  const { status, output } = await workbench.use((sandbox) =>
    sandbox.git(args, { keepBytes: outputBytes, timeoutSeconds: 60 }),
  );
  return { output: output.trimEnd() || nothing, isError: status > 1 };
}
