import { cached } from "../cached.ts";
import { confidences, defaultConfidence } from "../edges.ts";
import { Lines } from "../extract/lines.ts";
import type { Evidence as Span, SymbolFact } from "../facts.ts";
import type { IndexDatabase } from "../store/database.ts";
import type { Edge, Evidence, Place, Slice, SymbolInfo } from "./schemas.ts";

export interface SymbolRow extends Omit<SymbolFact, "exported" | "test"> {
  id: number;
  file: number;
  path: string;
  exported: number;
  test: number;
}

export interface EdgeRow extends Span {
  file: number;
  kind: string;
  source: number;
  target: number;
  provenance: string;
  confidence: number;
}

const selectSymbols = "SELECT symbols.*, path FROM symbols JOIN files ON files.id = symbols.file";
const callableKinds = "('function', 'method', 'component', 'class')";

const longestEvidence = 160;
const longestLine = 240;
const mostNamesakes = 3;

/** An unresolved call may go to a function of the same name, where few have that name. */
const guesses = `
  SELECT unresolved.file, 'calls' AS kind, source, symbols.id AS target, 'name-guess' AS provenance,
    ${confidences["name-guess"]} AS confidence, unresolved.line, unresolved.column, start, end,
    (SELECT path FROM files WHERE id = symbols.file) || symbols.key AS position
  FROM unresolved JOIN symbols ON shortName = unresolved.name AND symbols.kind IN ${callableKinds}
  WHERE NOT isForeign AND (
    SELECT count(*) FROM symbols WHERE shortName = unresolved.name AND kind IN ${callableKinds}
  ) <= ${mostNamesakes}`;

/** An index as one query sees it: edges of enough confidence, in an order that does not depend on its history. */
export class GraphView {
  private readonly symbols = new Map<number, SymbolRow>();
  private readonly outgoing = new Map<number, EdgeRow[]>();
  private readonly incoming = new Map<number, EdgeRow[]>();
  private readonly texts = new Map<number, { path: string; text: string; lines: Lines }>();
  private readonly edgeTable: string;

  constructor(
    readonly database: IndexDatabase,
    private readonly minConfidence: number = defaultConfidence,
  ) {
    // Edges at one place are written in a fixed order, which their row ids keep.
    const stored = "SELECT *, rowid AS position FROM edges";
    this.edgeTable = minConfidence <= confidences["name-guess"] ? `${stored} UNION ALL ${guesses}` : stored;
  }

  symbol(id: number): SymbolRow {
    return cached(
      this.symbols,
      id,
      () => this.database.one(`${selectSymbols} WHERE symbols.id = ?`, id) as SymbolRow,
    );
  }

  symbolsWhere(condition: string, ...parameters: (string | number)[]): SymbolRow[] {
    const sql = `${selectSymbols} WHERE ${condition} ORDER BY path, line, column, key`;
    return this.database.all<SymbolRow>(sql, ...parameters);
  }

  edgesWhere(condition: string, ...parameters: (string | number)[]): EdgeRow[] {
    const sql = `
      SELECT edge.* FROM (${this.edgeTable}) AS edge CROSS JOIN files ON files.id = edge.file
      WHERE ${condition} AND confidence >= ? ORDER BY path, line, column, kind, position`;
    return this.database.all<EdgeRow>(sql, ...parameters, this.minConfidence);
  }

  edgesFrom(id: number): readonly EdgeRow[] {
    return cached(this.outgoing, id, () => this.edgesWhere("source = ?", id));
  }

  edgesTo(id: number): readonly EdgeRow[] {
    return cached(this.incoming, id, () => this.edgesWhere("target = ?", id));
  }

  place(id: number): Place {
    const { name, kind, path, line } = this.symbol(id);
    return { name, kind, file: path, line };
  }

  describe(id: number): SymbolInfo {
    const { endLine, signature, exported } = this.symbol(id);
    return { ...this.place(id), endLine, signature, exported: exported === 1 };
  }

  edge(row: EdgeRow): Edge {
    const { kind, provenance, confidence } = row;
    return {
      kind,
      from: this.place(row.source),
      to: this.place(row.target),
      provenance,
      confidence,
      evidence: this.evidence(row),
    };
  }

  evidence({ file, line, column, start, end }: Span & { file: number }): Evidence {
    const { path, text, lines } = this.textOf(file);
    const excerpt = text
      .slice(start, Math.min(end, start + 4 * longestEvidence))
      .replace(/\s+/g, " ")
      .trim();
    const endLine = Math.max(line, lines.lineAt(end - 1));
    return { file: path, line, column, endLine, text: shorten(excerpt, longestEvidence) };
  }

  slice(id: number, mostLines: number): Slice {
    const { file, line: firstLine, endLine } = this.symbol(id);
    const { lines } = this.textOf(file);
    const count = Math.min(endLine - firstLine + 1, mostLines);

    const shown = Array.from({ length: count }, (_, offset) =>
      shorten(lines.textOf(firstLine + offset).trimEnd(), longestLine),
    );
    return {
      symbol: this.place(id),
      firstLine,
      text: shown.join("\n"),
      omittedLines: endLine - firstLine + 1 - count,
    };
  }

  private textOf(file: number): { path: string; text: string; lines: Lines } {
    return cached(this.texts, file, () => {
      const sql = "SELECT path, text FROM files JOIN texts ON file = id WHERE id = ?";
      const row = this.database.one(sql, file) as { path: string; text: string };
      return { ...row, lines: new Lines(row.text) };
    });
  }
}

function shorten(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}
