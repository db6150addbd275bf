import { Args, Flags } from "@oclif/core";
import type * as z from "zod";
import { projectGraph } from "../graph/graph.ts";
import { ask, type Query } from "../graph/queries/query.ts";
import { exitCodes, UsageError } from "../host/errors.ts";
import { TrustCommand } from "./trust-command.ts";

export const symbolArgument = Args.string({
  ignoreStdin: true,
  required: true,
  description: "A name, Class.method, FILE:NAME, FILE:LINE or a file's path.",
});

export const limitFlag = Flags.integer({ summary: "The most items in each list.", min: 1 });

export const minConfidenceFlag = Flags.custom<number>({
  summary:
    "The least confidence of an edge to use, from 0 to 1. The default is 0.8; guesses by name have 0.3.",
  async parse(text) {
    const value = text.trim() === "" ? Number.NaN : Number(text);
    if (value >= 0 && value <= 1) return value;
    throw new UsageError(`--min-confidence is "${text}".`, "Give a number from 0 to 1, such as 0.5.");
  },
})();

/** A command that asks the project's graph one query. */
export abstract class QueryCommand extends TrustCommand {
  protected async answer<Input extends z.ZodObject, Output extends z.ZodObject>(
    query: Query<Input, Output>,
    input: z.input<Input>,
  ): Promise<void> {
    const result = await ask(projectGraph(), query, input);

    this.print(result, query.render);
    if (query.isNo?.(result)) process.exitCode = exitCodes.no;
  }
}
