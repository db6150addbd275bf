import { distance } from "fastest-levenshtein";
import { RefusalError } from "../../host/errors.ts";
import { skippedMentioning } from "./gaps.ts";
import { similarText } from "./text.ts";
import type { GraphView, SymbolRow } from "./view.ts";

const mostSuggestions = 5;
const lesserKinds = new Set(["property", "variant", "module", "test"]);

/** The symbols that a name means, the likeliest first. Names match exactly, but `*` stands for any text. */
export function symbolsNamed(view: GraphView, text: string): SymbolRow[] {
  const direct = byName(view, text.replace(/\(\)$/, ""));
  const found = direct.length > 0 ? direct : byPlace(view, text);
  return found.sort((a, b) => rank(a) - rank(b));
}

function rank({ test, kind, exported }: SymbolRow): number {
  return 4 * test + 2 * Number(lesserKinds.has(kind)) + (1 - exported);
}

function byName(view: GraphView, text: string): SymbolRow[] {
  const name = text.replace(/^\.\//, "").replace(/(?<=\w)(::|#)(?=\w)/, ".");
  const shortNames = [
    name,
    name.slice(name.lastIndexOf(".") + 1),
    name.slice(name.lastIndexOf("/") + 1),
    name.slice(name.indexOf(" ") + 1),
  ];

  const exact = view
    .symbolsWhere("shortName IN (?, ?, ?, ?)", ...shortNames)
    .filter((symbol) => symbol.name === name || symbol.shortName === name);
  if (exact.length > 0 || !name.includes("*")) return exact;

  const pattern = name.replace(/[?[]/g, "[$&]");
  return view.symbolsWhere("kind != 'module' AND (name GLOB ? OR shortName GLOB ?)", pattern, pattern);
}

/** `FILE:NAME` or `FILE:LINE`, where the file may be given by the end of its path. */
function byPlace(view: GraphView, text: string): SymbolRow[] {
  const [, file, rest = ""] = /^(?:\.\/)?(.+?\.\w+):(.+)$/.exec(text) ?? [];
  if (file === undefined) return [];

  const isInFile = ({ path }: SymbolRow): boolean => path === file || path.endsWith(`/${file}`);
  if (!/^\d+$/.test(rest)) return byName(view, rest).filter(isInFile);

  const around = view
    .symbolsWhere("instr(path, ?) AND ? BETWEEN line AND endLine", file, Number(rest))
    .filter(isInFile);
  const starting = around.find(({ line, kind }) => line === Number(rest) && kind !== "module");
  return starting ? [starting] : around.slice(-1);
}

/** As `symbolsNamed`, less test code where other code has the name too. No match is a refusal. */
export function requireSymbols(view: GraphView, text: string): SymbolRow[] {
  const found = symbolsNamed(view, text);
  if (found.length > 0) return found.filter(({ test }) => test === found[0]?.test);

  const similar = suggestionsFor(view, text);
  const skipped = skippedMentioning(view, [text]).slice(0, mostSuggestions);
  const remedies = [
    similarText(similar) || "Search with `find`, in which * stands for any text.",
    ...skipped.map(({ path, reason }) => `It may be in ${path}, which was not read in full: ${reason}.`),
  ];
  throw new RefusalError(`Not found: ${text}`, remedies.join("\n"));
}

/** Names that hold the text, or are a few keystrokes from it. */
export function suggestionsFor(view: GraphView, text: string): string[] {
  const wanted = (/[^.:]*$/.exec(text)?.[0] || text).toLowerCase();
  const tolerance = Math.max(1, Math.floor(wanted.length / 3));
  const sql = "SELECT DISTINCT shortName, name FROM symbols WHERE kind NOT IN ('test', 'module')";

  const scored = view.database.all<SymbolRow>(sql).flatMap(({ shortName, name }) => {
    const candidate = shortName.toLowerCase();
    const extra = Math.abs(candidate.length - wanted.length);
    const edits = extra <= tolerance ? distance(wanted, candidate) : Number.POSITIVE_INFINITY;
    const overlaps =
      candidate.includes(wanted) || (2 * candidate.length > wanted.length && wanted.includes(candidate));

    if (edits <= tolerance) return [{ name, score: edits }];
    return overlaps ? [{ name, score: tolerance + extra }] : [];
  });

  scored.sort((a, b) => a.score - b.score || (a.name < b.name ? -1 : 1));
  return scored.slice(0, mostSuggestions).map(({ name }) => name);
}
