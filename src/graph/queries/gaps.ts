import type { Evidence } from "../facts.ts";
import type { Budget } from "./budget.ts";
import type { Gaps, SkippedFile } from "./schemas.ts";
import type { GraphView, SymbolRow } from "./view.ts";

interface UnresolvedRow extends Evidence {
  file: number;
  source: number;
}

const mostGaps = 8;

export interface GapScope {
  /** Symbols whose own unresolved calls bear on the answer. */
  callers?: SymbolRow[];
  /** Symbols that an unresolved call of the same name might reach. */
  callees?: SymbolRow[];
}

/** The unresolved calls and the skipped files that could change an answer. */
export function gapsFor(view: GraphView, budget: Budget, { callers = [], callees = [] }: GapScope): Gaps {
  const names = [...new Set(callees.map(({ shortName }) => shortName))];
  const calls = view.database.all<UnresolvedRow>(
    `SELECT unresolved.* FROM unresolved JOIN files ON id = file
     WHERE (file IN (SELECT value FROM json_each(?)) AND source IN (SELECT value FROM json_each(?)) AND NOT isForeign)
       OR name IN (SELECT value FROM json_each(?))
     ORDER BY isForeign, path, line, column, end`,
    JSON.stringify(callers.map(({ file }) => file)),
    JSON.stringify(callers.map(({ id }) => id)),
    JSON.stringify(names),
  );

  const unresolvedCalls = budget
    .take("unresolvedCalls", [...implicitCalls(view, callees), ...calls], mostGaps)
    .map((call) => ({ from: view.place(call.source), evidence: view.evidence(call) }));
  return {
    unresolvedCalls,
    skippedFiles: budget.take("skippedFiles", skippedMentioning(view, names), mostGaps),
  };
}

/** A Go type does not declare its interfaces, so a call of any interface's method of that name may reach it. */
function implicitCalls(view: GraphView, callees: SymbolRow[]): UnresolvedRow[] {
  const isGoMethod = ({ kind, path }: SymbolRow): boolean => kind === "method" && path.endsWith(".go");
  const isAbstract = ({ signature }: SymbolRow): boolean => !signature.startsWith("func");
  const names = new Set(
    callees.filter((one) => isGoMethod(one) && !isAbstract(one)).map(({ shortName }) => shortName),
  );

  return [...names]
    .flatMap((name) => view.symbolsWhere("shortName = ?", name))
    .filter((namesake) => isGoMethod(namesake) && isAbstract(namesake))
    .flatMap(({ id }) => view.edgesTo(id).filter(({ kind }) => kind === "calls"));
}

/** Files that were not read in full, less those whose text shows that they never use one of the names. */
export function skippedMentioning(view: GraphView, names: string[]): SkippedFile[] {
  return view.database.all<SkippedFile>(
    `SELECT path, problem AS reason FROM files LEFT JOIN texts ON file = files.id
     WHERE problem IS NOT NULL AND (
       text IS NULL OR role = 'manifest' OR EXISTS (SELECT 1 FROM json_each(?) WHERE instr(text, value))
     )
     ORDER BY text IS NULL, path`,
    JSON.stringify(names),
  );
}
