import { join } from "node:path";
import * as z from "zod";
import { type ModelRequest, providerNames, type Turn } from "../providers/model.ts";

// A recording is a folder: recording.json, a file under replies/ for each turn, and under packages/ the
// manifest and lock file that each addition of packages led to.

export const headerSchema = z.object({ format: z.literal(1), request: z.string().min(1) });

const count = z.number().nonnegative();

export const entrySchema = z.object({
  /** What the reply answered, in outline. A replay that leads elsewhere has diverged. */
  after: z.array(z.string()),
  reply: z.object({
    provider: z.enum(providerNames),
    model: z.string(),
    text: z.string(),
    calls: z.array(z.object({ id: z.string(), name: z.string(), input: z.unknown() })),
    stop: z.enum(["done", "output_limit", "context_full", "malformed_call", "refused"]),
    usage: z.object({ inputTokens: count, cachedTokens: count, outputTokens: count }),
    window: count,
  }),
});

export function headerPath(folder: string): string {
  return join(folder, "recording.json");
}

export function replyPath(folder: string, { module, stage, attempt, turn }: Turn): string {
  return join(folder, "replies", `${module}.${stage}.${attempt}.${turn}.json`);
}

export function manifestsPath(folder: string, key: string): string {
  return join(folder, "packages", key);
}

/** Tool output holds times and the like, so only whether each call worked is compared. */
export function outline({ messages }: ModelRequest): string[] {
  const last = messages.at(-1);
  if (last?.role !== "tool") return [messages.length === 1 ? "task" : "nudge"];
  return last.results.map(({ name, isError }) => `${name} ${isError ? "failed" : "worked"}`);
}
