import * as z from "zod";
import { languageIds, testRunnerIds } from "../../languages/profiles.ts";
import { modelsSchema } from "../providers/settings.ts";
import { sandboxSchema } from "./sandbox-settings.ts";
import { duration } from "./values.ts";

const pipeline = z.strictObject({
  max_repairs: z.int().nonnegative().default(5),
  max_rewrites: z.int().nonnegative().default(3),
  max_jumps: z.int().nonnegative().default(50),
  max_turns: z.int().positive().default(80),
  max_time: duration.prefault("2h"),
  max_tokens: z.int().positive().optional(),
  context_tokens: z.int().min(2000).default(150_000),
});

function choice(names: string[]): z.ZodDefault<z.ZodType<string>> {
  const lowered = (value: unknown): unknown => (typeof value === "string" ? value.toLowerCase() : value);
  return z.preprocess(lowered, z.enum(["auto", ...names])).default("auto");
}

const language = z.strictObject({
  language: choice(languageIds),
  test_framework: choice(testRunnerIds),
  conversation_language: z.string().default("en"),
  code_comments: z.string().default("en"),
});

const gitStrategy = z.strictObject({
  auto_branch: z.boolean().default(true),
  branch_prefix: z
    .string()
    .regex(/^(\w[\w-]*\/)*(\w[\w-]*)?$/, "expected letters, digits, dashes and slashes, such as trust/")
    .default("trust/"),
});

const quality = z.strictObject({ max_lint_errors: z.int().nonnegative().default(0) });

export const settingsSchema = z.strictObject({
  quality: quality.prefault({}),
  language: language.prefault({}),
  git_strategy: gitStrategy.prefault({}),
  pipeline: pipeline.prefault({}),
  models: modelsSchema.prefault({}),
  sandbox: sandboxSchema.prefault({}),
});

export type Settings = z.infer<typeof settingsSchema>;
