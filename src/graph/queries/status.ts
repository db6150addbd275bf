import * as z from "zod";
import { censusText, takeCensus } from "./census.ts";
import { defineQuery } from "./query.ts";
import { omitted, skippedFile } from "./schemas.ts";

const census = z.object({
  files: z.number(),
  languages: z.record(z.string(), z.number()),
  symbols: z.number(),
  edges: z.number(),
  flows: z.number(),
  routes: z.number(),
  unresolvedCalls: z.number(),
  preciseFiles: z.number(),
  skippedFiles: z.array(skippedFile),
  omitted,
});
export type Census = z.output<typeof census>;

export const status = defineQuery({
  name: "status",
  description: "Count what the code graph holds, and list the files that it could not read.",
  input: z.strictObject({}),
  output: census,
  run: takeCensus,
  render: censusText,
});
