import * as z from "zod";
import { defaultConfidence } from "../edges.ts";

export const place = z.object({ name: z.string(), kind: z.string(), file: z.string(), line: z.number() });
export type Place = z.output<typeof place>;

export const symbol = place.extend({ endLine: z.number(), signature: z.string(), exported: z.boolean() });
export type SymbolInfo = z.output<typeof symbol>;

const evidence = z.object({
  file: z.string(),
  line: z.number(),
  column: z.number(),
  endLine: z.number(),
  text: z.string(),
});
export type Evidence = z.output<typeof evidence>;

export const edge = z.object({
  kind: z.string(),
  from: place,
  to: place,
  provenance: z.string(),
  confidence: z.number(),
  evidence,
});
export type Edge = z.output<typeof edge>;

export const skippedFile = z.object({ path: z.string(), reason: z.string() });
export type SkippedFile = z.output<typeof skippedFile>;

/** What an answer could not see. */
export const gaps = z.object({
  unresolvedCalls: z.array(z.object({ from: place, evidence })),
  skippedFiles: z.array(skippedFile),
});
export type Gaps = z.output<typeof gaps>;

/** By the name of a list in the answer, how many of its items were cut to keep the answer small. */
export const omitted = z.record(z.string(), z.number());
export type Omitted = z.output<typeof omitted>;

export const flow = z.object({ steps: z.array(place), confidence: z.number() });
export type Flow = z.output<typeof flow>;

export const slice = z.object({
  symbol: place,
  firstLine: z.number(),
  text: z.string(),
  omittedLines: z.number(),
});
export type Slice = z.output<typeof slice>;

export const symbolName = z
  .string()
  .trim()
  .min(1)
  .max(500)
  .describe("A name, Class.method, FILE:NAME, FILE:LINE, a file's path, or a route such as GET /users.");

export const minConfidence = z
  .number()
  .min(0)
  .max(1)
  .default(defaultConfidence)
  .describe("The least confidence of an edge to follow. Guesses by name have 0.3.");

export function limit(standard: number): z.ZodDefault<z.ZodNumber> {
  return z.number().int().min(1).max(100_000).default(standard).describe("The most items in each list.");
}
