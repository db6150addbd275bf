import { counted } from "../../host/units.ts";
import { defaultConfidence } from "../edges.ts";
import type { IndexDatabase } from "../store/database.ts";
import { Budget } from "./budget.ts";
import type { SkippedFile } from "./schemas.ts";
import type { Census } from "./status.ts";
import { omittedText, paragraphs, section } from "./text.ts";

// `trust index` prints this too, and starts sooner without loading the schemas.

const mostSkipped = 10;

/** A flow starts at a route, or at a function outside the tests that calls others and that no such function runs. */
const flowStarts = `
  symbols WHERE NOT test AND (kind = 'route' OR (
    kind IN ('function', 'method', 'component', 'module')
    AND EXISTS (SELECT 1 FROM edges WHERE source = id AND edges.kind = 'calls')
    AND NOT EXISTS (
      SELECT 1 FROM edges JOIN symbols AS user ON user.id = source
      WHERE target = symbols.id AND NOT user.test AND edges.kind IN ('calls', 'references', 'route_to_handler')
    )
  ))`;

export function takeCensus(database: IndexDatabase): Census {
  const count = (rows: string): number => database.column<number>(`SELECT count(*) FROM ${rows}`)[0] ?? 0;
  const languages = database.all<{ language: string; files: number }>(
    "SELECT language, count(*) AS files FROM files JOIN facts ON file = id GROUP BY 1 ORDER BY 2 DESC, 1",
  );
  const skipped = database.all<SkippedFile>(
    "SELECT path, problem AS reason FROM files WHERE problem IS NOT NULL ORDER BY role = 'unsupported', path",
  );
  const budget = new Budget(mostSkipped);

  return {
    files: count("facts"),
    languages: Object.fromEntries(languages.map(({ language, files }) => [language, files])),
    symbols: count("symbols WHERE kind != 'module'"),
    edges: count(`edges WHERE confidence >= ${defaultConfidence}`),
    flows: count(flowStarts),
    routes: count("symbols WHERE kind = 'route'"),
    unresolvedCalls: count("unresolved WHERE NOT isForeign"),
    preciseFiles: count("files WHERE precise"),
    skippedFiles: budget.take("skippedFiles", skipped),
    omitted: budget.omitted,
  };
}

export function censusText(result: Census): string {
  const languages = Object.entries(result.languages).map(([name, files]) => `${name} ${files}`);
  const totals = [
    counted(result.files, "file") + (languages.length > 0 ? ` (${languages.join(", ")})` : ""),
    [
      counted(result.symbols, "symbol"),
      counted(result.edges, "edge"),
      counted(result.flows, "flow"),
      counted(result.routes, "route"),
    ].join(", "),
    counted(result.unresolvedCalls, "unresolved call"),
    ...(result.preciseFiles > 0
      ? [`${counted(result.preciseFiles, "file")} with the TypeScript checker's answers`]
      : []),
  ];
  const skipped = result.skippedFiles.map(({ path, reason }) => `${path}: ${reason}`);
  return paragraphs(totals, section("not read in full", skipped), omittedText(result.omitted));
}
