import * as z from "zod";
import { counted } from "../../host/units.ts";
import { Budget } from "./budget.ts";
import { defineQuery } from "./query.ts";
import { limit, omitted, type SkippedFile, skippedFile } from "./schemas.ts";
import { omittedText, paragraphs, section } from "./text.ts";

const indexedFile = z.object({ path: z.string(), language: z.string(), symbols: z.number() });

export const files = defineQuery({
  name: "files",
  description: "List the indexed files, and those that were not read in full with the reason.",
  input: z.strictObject({
    under: z.string().default("").describe("Only this folder or file, relative to the project."),
    limit: limit(200),
  }),
  output: z.object({ files: z.array(indexedFile), skippedFiles: z.array(skippedFile), omitted }),

  run(database, input) {
    const under = input.under.replace(/^\.(\/|$)|\/$/g, "");
    const isWanted = ({ path }: { path: string }): boolean =>
      under === "" || `${path}/`.startsWith(`${under}/`);

    const indexed = database.all<z.output<typeof indexedFile>>(
      `SELECT path, language, count(*) - 1 AS symbols FROM files JOIN symbols ON file = files.id GROUP BY path ORDER BY path`,
    );
    const skipped = database.all<SkippedFile>(
      "SELECT path, problem AS reason FROM files WHERE problem IS NOT NULL ORDER BY path",
    );
    const budget = new Budget(input.limit);

    return {
      files: budget.take("files", indexed.filter(isWanted)),
      skippedFiles: budget.take("skippedFiles", skipped.filter(isWanted)),
      omitted: budget.omitted,
    };
  },

  isNo: (result) => result.files.length + result.skippedFiles.length === 0,

  render(result) {
    const indexed = result.files.map(
      ({ path, language, symbols }) => `${path}  ${language}, ${counted(symbols, "symbol")}`,
    );
    const skipped = result.skippedFiles.map(({ path, reason }) => `${path}: ${reason}`);
    return (
      paragraphs(indexed, section("not read in full", skipped), omittedText(result.omitted)) ||
      "No source files."
    );
  },
});
