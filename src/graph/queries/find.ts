import * as z from "zod";
import { Budget } from "./budget.ts";
import { skippedMentioning } from "./gaps.ts";
import { suggestionsFor, symbolsNamed } from "./lookup.ts";
import { defineQuery } from "./query.ts";
import { limit, omitted, skippedFile, symbol, symbolName } from "./schemas.ts";
import { gapsText, omittedText, paragraphs, placeText, similarText } from "./text.ts";
import { GraphView } from "./view.ts";

const mostSkipped = 5;

export const find = defineQuery({
  name: "find",
  description: "Find where symbols are declared, by their exact name. In the name, * stands for any text.",
  input: z.strictObject({ name: symbolName, limit: limit(30) }),
  output: z.object({
    results: z.array(symbol),
    suggestions: z.array(z.string()),
    skippedFiles: z.array(skippedFile),
    omitted,
  }),

  run(database, input) {
    const view = new GraphView(database);
    const budget = new Budget(input.limit);
    const found = symbolsNamed(view, input.name);
    const skipped = found.length > 0 ? [] : skippedMentioning(view, [input.name]);

    return {
      results: budget.take("results", found).map(({ id }) => view.describe(id)),
      suggestions: found.length > 0 ? [] : suggestionsFor(view, input.name),
      skippedFiles: budget.take("skippedFiles", skipped, mostSkipped),
      omitted: budget.omitted,
    };
  },

  isNo: ({ results }) => results.length === 0,

  render({ results, suggestions, skippedFiles, omitted }) {
    const found = results.map((result) => `${placeText(result)}  ${result.signature}`.trimEnd());
    const gaps = gapsText({ unresolvedCalls: [], skippedFiles });
    return paragraphs(
      found.length > 0 ? found : [`Not found. ${similarText(suggestions)}`.trimEnd()],
      gaps,
      omittedText(omitted),
    );
  },
});
