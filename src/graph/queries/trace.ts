import * as z from "zod";
import { Budget } from "./budget.ts";
import { gapsFor } from "./gaps.ts";
import { requireSymbols } from "./lookup.ts";
import { defineQuery } from "./query.ts";
import { edge, gaps, minConfidence, omitted, symbolName } from "./schemas.ts";
import { gapsText, hopsText, omittedText, paragraphs, section } from "./text.ts";
import { GraphView } from "./view.ts";
import { downstream, edgesTo, type Visit, walk, wasCutShort } from "./walk.ts";

const mostHops = 100;

export const trace = defineQuery({
  name: "trace",
  description:
    "Find the shortest path of calls from one symbol to another, with the source line of each hop.",
  input: z.strictObject({ from: symbolName, to: symbolName, minConfidence }),
  output: z.object({ found: z.boolean(), hops: z.array(edge), searchedAll: z.boolean(), gaps, omitted }),

  run(database, input) {
    const view = new GraphView(database, input.minConfidence);
    const budget = new Budget(mostHops);
    const starts = requireSymbols(view, input.from).map(({ id }) => id);
    const goals = requireSymbols(view, input.to);
    const goalIds = new Set(goals.map(({ id }) => id));

    // With `send` on both sides, the question is how one `send` reaches another.
    const otherStarts = starts.filter((id) => !goalIds.has(id));
    const visits: Visit[] = [];
    let arrival: Visit | undefined;

    for (const visit of walk(view, otherStarts.length > 0 ? otherStarts : starts.slice(0, 1), downstream)) {
      visits.push(visit);
      if (goalIds.has(visit.id)) arrival = visit;
      if (arrival && (arrival.edge || starts.length === 1)) break;
    }

    const reached = visits.map(({ id }) => view.symbol(id));
    return {
      found: arrival !== undefined,
      hops: budget.take("hops", arrival ? edgesTo(arrival) : []).map((row) => view.edge(row)),
      searchedAll: arrival !== undefined || !wasCutShort(visits),
      gaps: arrival
        ? { unresolvedCalls: [], skippedFiles: [] }
        : gapsFor(view, budget, { callers: reached, callees: goals }),
      omitted: budget.omitted,
    };
  },

  isNo: ({ found }) => !found,

  render({ found, hops, searchedAll, gaps, omitted }) {
    const none = searchedAll
      ? "No path was found."
      : "No path was found before the search reached its limit.";
    const path = hops.length > 0 ? hopsText(hops) : [found ? "Both names mean the same symbol." : none];
    return paragraphs(path, section("not seen, and could hide a path", gapsText(gaps)), omittedText(omitted));
  },
});
