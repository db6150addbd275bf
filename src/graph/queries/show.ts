import * as z from "zod";
import { Budget } from "./budget.ts";
import { gapsFor } from "./gaps.ts";
import { requireSymbols } from "./lookup.ts";
import { defineQuery } from "./query.ts";
import {
  type Edge,
  edge,
  gaps,
  limit,
  minConfidence,
  omitted,
  place,
  slice,
  symbol,
  symbolName,
} from "./schemas.ts";
import { evidenceText, gapsText, omittedText, paragraphs, placeText, section, sliceText } from "./text.ts";
import { type EdgeRow, GraphView, type SymbolRow } from "./view.ts";

const linesPerItem = 8;
const edges = z.array(edge);

export const show = defineQuery({
  name: "show",
  description:
    "Show a symbol's source, what it calls and uses, what calls and uses it, and where its result flows.",
  input: z.strictObject({ symbol: symbolName, limit: limit(12), minConfidence }),
  output: z.object({
    symbol,
    source: slice,
    callers: edges,
    callees: edges,
    usedBy: edges,
    uses: edges,
    flowsInto: edges,
    fedBy: edges,
    namesakes: z.array(place),
    gaps,
    omitted,
  }),

  run(database, input) {
    const view = new GraphView(database, input.minConfidence);
    const budget = new Budget(input.limit);
    const [shown, ...namesakes] = requireSymbols(view, input.symbol) as [SymbolRow, ...SymbolRow[]];

    const incoming = view
      .edgesTo(shown.id)
      .toSorted((a, b) => view.symbol(a.source).test - view.symbol(b.source).test);
    const outgoing = view.edgesFrom(shown.id);
    const list = (name: string, rows: readonly EdgeRow[], group: string): Edge[] =>
      budget
        .take(
          name,
          rows.filter((row) => groupOf(row) === group),
        )
        .map((row) => view.edge(row));

    return {
      symbol: view.describe(shown.id),
      source: view.slice(shown.id, linesPerItem * input.limit),
      callers: list("callers", incoming, "calls"),
      callees: list("callees", outgoing, "calls"),
      usedBy: list("usedBy", incoming, "uses"),
      uses: list("uses", outgoing, "uses"),
      flowsInto: list("flowsInto", outgoing, "flows"),
      fedBy: list("fedBy", incoming, "flows"),
      namesakes: budget.take("namesakes", namesakes).map(({ id }) => view.place(id)),
      gaps: gapsFor(view, budget, { callers: [shown], callees: [shown] }),
      omitted: budget.omitted,
    };
  },

  render(result) {
    const lines = (list: Edge[], end: "from" | "to"): string[] =>
      list.map(
        (one) => `${one[end].name}  ${groupOf(one) === "uses" ? `(${one.kind})  ` : ""}${evidenceText(one)}`,
      );

    return paragraphs(
      [placeText(result.symbol), ...sliceText(result.source)],
      section("called by", lines(result.callers, "from")),
      section("calls", lines(result.callees, "to")),
      section("used by", lines(result.usedBy, "from")),
      section("uses", lines(result.uses, "to")),
      section("flows into", lines(result.flowsInto, "to")),
      section("fed by", lines(result.fedBy, "from")),
      section("others of this name (choose one with FILE:NAME)", result.namesakes.map(placeText)),
      section("not seen", gapsText(result.gaps)),
      omittedText(result.omitted),
    );
  },
});

function groupOf({ kind }: { kind: string }): string {
  if (kind === "flows_to") return "flows";
  return kind === "calls" || kind.includes("route") ? "calls" : "uses";
}
