import * as z from "zod";
import { providerNames, roles } from "./model.ts";

const modelName = z
  .string()
  .regex(/^(?!.*\.\.)\w[\w.:/@-]*$/, "expected a model's name, PROVIDER:MODEL or PROVIDER");

/** The `models` section of config.yaml. It has no address or key, so a cloned project cannot redirect one. */
export const modelsSchema = z.strictObject({
  provider: z.enum(providerNames).optional(),
  model: modelName.optional(),
  roles: z.partialRecord(z.enum(roles), modelName).default({}),
  fallbacks: z.array(modelName).default([]),
  retries: z.int().min(0).max(20).default(6),
  stall_seconds: z.int().min(1).max(86_400).default(600),
  ollama_context: z.int().min(512).default(32_768),
});

export type ModelSettings = z.infer<typeof modelsSchema>;
