import * as z from "zod";
import { counted } from "../../host/units.ts";
import { Budget } from "./budget.ts";
import { gapsFor } from "./gaps.ts";
import { requireSymbols } from "./lookup.ts";
import { defineQuery } from "./query.ts";
import { edge, flow, gaps, limit, minConfidence, omitted, place, symbolName } from "./schemas.ts";
import { evidenceText, flowText, gapsText, omittedText, paragraphs, placeText, section } from "./text.ts";
import { type EdgeRow, GraphView, type SymbolRow } from "./view.ts";
import { edgesTo, flowOf, isEntryPoint, upstream, walk, wasCutShort } from "./walk.ts";

const risks = ["LOW", "MEDIUM", "HIGH", "CRITICAL"] as const;
const totals = z.object({
  dependents: z.number(),
  files: z.number(),
  routes: z.number(),
  testFiles: z.number(),
});
const containerKinds = new Set(["module", "namespace", "class", "struct", "enum", "interface"]);

export const impact = defineQuery({
  name: "impact",
  description:
    "List what depends on a symbol or a file, with a risk level and the flows and tests that a change would reach.",
  input: z.strictObject({ symbol: symbolName, limit: limit(20), minConfidence }),
  output: z.object({
    symbols: z.array(place),
    risk: z.enum(risks),
    totals,
    searchedAll: z.boolean(),
    dependents: z.array(z.object({ symbol: place, depth: z.number(), edge })),
    flows: z.array(flow),
    tests: z.array(place),
    testFiles: z.array(z.string()),
    gaps,
    omitted,
  }),

  run(database, input) {
    const view = new GraphView(database, input.minConfidence);
    const budget = new Budget(input.limit);
    const named = requireSymbols(view, input.symbol);
    const changed = named.flatMap((symbol) => withMembers(view, symbol));

    const visits = [
      ...walk(
        view,
        changed.map(({ id }) => id),
        upstream,
      ),
    ];
    const reached = visits.filter(({ depth }) => depth > 0);
    const dependents = reached.filter(({ id }) => !view.symbol(id).test);
    const inTests = reached.map(({ id }) => view.symbol(id)).filter(({ test }) => test);
    const testFiles = [...new Set(inTests.map(({ path }) => path))];

    const routes = dependents.filter(({ id }) => view.symbol(id).kind === "route");
    const entries = new Set([...routes, ...dependents.filter((visit) => isEntryPoint(view, visit))]);
    const files = new Set(dependents.map(({ id }) => view.symbol(id).path)).size;
    const counts = {
      dependents: dependents.length,
      files,
      routes: routes.length,
      testFiles: testFiles.length,
    };

    return {
      symbols: budget.take("symbols", named).map(({ id }) => view.place(id)),
      risk: riskOf(counts),
      totals: counts,
      searchedAll: !wasCutShort(visits),
      dependents: budget
        .take("dependents", dependents)
        .map(({ id, depth, edge }) => ({ symbol: view.place(id), depth, edge: view.edge(edge as EdgeRow) })),
      flows: budget
        .take("flows", [...entries], Math.ceil(input.limit / 4))
        .map((entry) => flowOf(view, edgesTo(entry).reverse())),
      tests: budget
        .take(
          "tests",
          inTests.filter(({ kind }) => kind === "test"),
          Math.ceil(input.limit / 2),
        )
        .map(({ id }) => view.place(id)),
      testFiles: budget.take("testFiles", testFiles),
      gaps: gapsFor(view, budget, { callees: changed }),
      omitted: budget.omitted,
    };
  },

  render(result) {
    const { dependents, files, routes, testFiles } = result.totals;
    const reach = `${counted(dependents, "dependent")} in ${counted(files, "file")}, ${counted(routes, "route")}, ${counted(testFiles, "test file")}`;
    const lines = result.dependents.map(
      ({ symbol, depth, edge }) =>
        `${depth}  ${symbol.name} ${edge.kind} ${edge.to.name}  ${evidenceText(edge)}`,
    );

    return paragraphs(
      [
        ...result.symbols.map(placeText),
        `Risk: ${result.risk}. ${result.searchedAll ? "" : "At least "}${reach}.`,
      ],
      section("dependents, by distance", lines),
      section("flows", result.flows.map(flowText)),
      section("tests", result.tests.map(placeText)),
      section("test files", result.testFiles),
      section("not seen", gapsText(result.gaps)),
      omittedText(result.omitted),
    );
  },
});

/** A change to a file or a type may be a change to anything in it. */
function withMembers(view: GraphView, symbol: SymbolRow): SymbolRow[] {
  if (!containerKinds.has(symbol.kind)) return [symbol];

  const { file, line, endLine, name } = symbol;
  const condition = "file = ? AND (line BETWEEN ? AND ? OR instr(name, ?) = 1) AND (NOT test OR ?)";
  const inner = view.symbolsWhere(condition, file, line, endLine, `${name}.`, symbol.test);
  return [symbol, ...inner.filter(({ kind }) => kind !== "module")];
}

/** Each of the three counts gives a level by its thresholds, and the highest holds. */
function riskOf({ dependents, files, routes }: z.output<typeof totals>): (typeof risks)[number] {
  const level = (count: number, thresholds: number[]): number =>
    thresholds.filter((least) => count >= least).length;
  return (
    risks[Math.max(level(dependents, [4, 15, 60]), level(files, [3, 8, 25]), level(routes, [1, 4, 15]))] ??
    "LOW"
  );
}
