import { cached } from "../cached.ts";
import { splitWords } from "../store/words.ts";
import type { GraphView, SymbolRow } from "./view.ts";

export interface Match {
  symbol: SymbolRow;
  score: number;
  /** Whether the question spells the symbol's name as code. */
  isNamed: boolean;
}

const fillerWords = new Set(
  `a about after all an and any are as at be been before by can code could did do does done explain for from
   function gets happen happens has have how i if in into is it its me method my of on or our should show that the
   their then there these this to up used uses using via was we what when where which who why will with work works`.split(
    /\s+/,
  ),
);

const columnWeights = { name: 3, context: 1.2, doc: 1 };
const kindWeights: Record<string, number> = {
  property: 0.5,
  variant: 0.5,
  variable: 0.7,
  type: 0.7,
  module: 0.3,
  test: 0.5,
};
const mostWords = 16;
const mostCandidates = 60;
const mostMatches = 8;

/** The symbols that a question is most likely about, best first. */
export function searchSymbols(view: GraphView, question: string): Match[] {
  const words = wordsOf(question).slice(0, mostWords);
  const named = new Set(namedSymbols(view, question).map(({ id }) => id));
  const { scores, wordsInName } = scoreWords(view, words);
  const wantsTests = words.some((word) => word.startsWith("test"));

  const candidates = new Set([...named, ...bestScored(view, scores, wantsTests)]);
  const matches = [...candidates].map((id) => {
    const symbol = view.symbol(id);
    // A name that says nothing but what was asked is a closer match than a longer one.
    const coverage = Math.min(1, (wordsInName.get(id) ?? 0) / Math.max(1, wordsOf(symbol.shortName).length));
    const weight =
      (kindWeights[symbol.kind] ?? 1) * (symbol.test && !wantsTests ? 0.25 : 1) * (0.6 + 0.4 * coverage);
    return {
      symbol,
      isNamed: named.has(id),
      score: ((scores.get(id) ?? 0) + (named.has(id) ? 100 : 0)) * weight,
    };
  });

  return favourConnected(view, matches.sort(byScore).slice(0, 3 * mostMatches)).slice(0, mostMatches);
}

function wordsOf(text: string): string[] {
  const words =
    splitWords(text)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...new Set(words)].filter((word) => !fillerWords.has(word));
}

/** Symbols whose names stand in the question in backticks, or in a spelling that no English word has. */
function namedSymbols(view: GraphView, question: string): SymbolRow[] {
  const tokens =
    question.match(/`[^`]+`|[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::)[\p{L}_$][\p{L}\p{N}_$]*)*(?:\(\))?/gu) ?? [];
  const code = tokens.filter((token) => /[`_.:($]|\p{Ll}\p{Lu}/u.test(token)).slice(0, mostWords);

  return code.flatMap((token) => {
    const name = token.replace(/[`()]/g, "").replaceAll("::", ".");
    const namesakes = view.symbolsWhere("shortName = ?", name.slice(name.lastIndexOf(".") + 1));
    const exact = namesakes.filter((symbol) => symbol.name === name);
    return (exact.length > 0 ? exact : namesakes).slice(0, mostCandidates);
  });
}

/** Each word counts by its rarity, and by the best part of the symbol that it is found in. */
function scoreWords(
  view: GraphView,
  words: string[],
): { scores: Map<number, number>; wordsInName: Map<number, number> } {
  const [total = 1] = view.database.column<number>("SELECT count(*) FROM symbols");
  const scores = new Map<number, number>();
  const wordsInName = new Map<number, number>();

  for (const word of words) {
    const weights = new Map<number, number>();
    for (const [column, weight] of Object.entries(columnWeights)) {
      for (const id of symbolsWithWord(view, column, word)) cached(weights, id, () => weight);
    }

    const rarity = Math.log(1 + total / weights.size);
    for (const [id, weight] of weights) {
      scores.set(id, (scores.get(id) ?? 0) + weight * rarity);
      if (weight === columnWeights.name) wordsInName.set(id, (wordsInName.get(id) ?? 0) + 1);
    }
  }
  return { scores, wordsInName };
}

/** A word is only letters and digits, and is quoted besides, so it is never read as FTS5 syntax. */
function symbolsWithWord(view: GraphView, column: string, word: string): number[] {
  return view.database.column<number>(
    "SELECT rowid FROM search WHERE search MATCH ?",
    `${column} : "${word}"`,
  );
}

function bestScored(view: GraphView, scores: Map<number, number>, wantsTests: boolean): number[] {
  const ranked = [...scores.values()].sort((a, b) => b - a);
  const least = ranked[8 * mostCandidates] ?? 0;

  return view.database.column<number>(
    `SELECT symbols.id FROM json_each(?) AS scored
     JOIN symbols ON symbols.id = scored.value ->> 0 JOIN files ON files.id = file
     ORDER BY (scored.value ->> 1) * iif(test AND NOT ?, 0.25, 1) DESC, files.path, line, symbols.key LIMIT ${mostCandidates}`,
    JSON.stringify([...scores].filter(([, score]) => score >= least)),
    Number(wantsTests),
  );
}

/** Matches that are linked to each other, or much used, are likelier to be what was meant. */
function favourConnected(view: GraphView, matches: Match[]): Match[] {
  const scoreById = new Map(matches.map(({ symbol, score }) => [symbol.id, score]));
  const sql = `SELECT source FROM edges WHERE target = ? AND kind IN ('calls', 'route_to_handler')
               UNION SELECT target FROM edges WHERE source = ? AND kind IN ('calls', 'route_to_handler')`;

  const boosted = matches.map((match) => {
    const { id } = match.symbol;
    const neighbours = view.database.column<number>(sql, id, id).filter((other) => other !== id);
    const support = neighbours.reduce((best, other) => Math.max(best, scoreById.get(other) ?? 0), 0);
    return { ...match, score: (match.score + 0.2 * support) * (1 + 0.04 * Math.log(1 + neighbours.length)) };
  });
  return boosted.sort(byScore);
}

function byScore(a: Match, b: Match): number {
  const byPath = a.symbol.path === b.symbol.path ? 0 : a.symbol.path < b.symbol.path ? -1 : 1;
  return b.score - a.score || byPath || a.symbol.line - b.symbol.line;
}
