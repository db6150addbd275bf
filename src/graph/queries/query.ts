import type * as z from "zod";
import { UsageError } from "../../host/errors.ts";
import type { Graph } from "../graph.ts";
import type { IndexDatabase } from "../store/database.ts";

/** One question that the graph answers, as every front end offers it. */
export interface Query<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  output: Output;
  run(database: IndexDatabase, input: z.output<Input>): z.output<Output>;
  render(result: z.output<Output>): string;
  /** Whether a result means "no": nothing of that name, or no path. */
  isNo?(result: z.output<Output>): boolean;
}

export function defineQuery<Input extends z.ZodObject, Output extends z.ZodObject>(
  query: Query<Input, Output>,
): Query<Input, Output> {
  return query;
}

/** Checks the input, syncs the graph and answers. Bad input is a `UsageError`, and an unknown symbol a `RefusalError`. */
export async function ask<Input extends z.ZodObject, Output extends z.ZodObject>(
  graph: Graph,
  query: Query<Input, Output>,
  input: unknown,
): Promise<z.output<Output>> {
  const { data, error } = query.input.safeParse(input);
  if (error) {
    const faults = error.issues.map(({ path, message }) => `${path.join(".") || "input"}: ${message}`);
    throw new UsageError(`${faults.join("; ")}.`, `Correct that, and ask ${query.name} again.`);
  }
  return graph.use((database) => query.run(database, data));
}

export function toolName({ name }: Query): string {
  return `trust_${name}`;
}
