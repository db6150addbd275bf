import { cached } from "../cached.ts";
import { confidences } from "../edges.ts";
import { Lines } from "../extract/lines.ts";
import type { Evidence, SymbolFact } from "../facts.ts";
import type { HttpFacts } from "../http/find.ts";
import { hashKey, sharedKey } from "../resolve/read-keys.ts";
import type { Resolution, ResolvedEdge, SymbolName } from "../resolve/resolve-file.ts";
import type { IndexDatabase } from "./database.ts";
import { splitWords } from "./words.ts";

export interface FileRecord {
  path: string;
  stamp: string;
  role: string;
  language: string | undefined;
  problem: string | undefined;
  text: string | undefined;
}

const linkKinds = "('route_to_handler', 'fetches_route')";

/** Every change to an index, within one transaction. */
export class IndexWriter {
  private readonly fileIds = new Map<string, number | undefined>();
  private readonly unsearchable: { id: number; path: string; symbol: SymbolFact }[] = [];
  private readonly symbolIds = new Map<string, Map<string, number>>();

  constructor(private readonly database: IndexDatabase) {}

  saveFile({ path, stamp, role, language, problem, text }: FileRecord): void {
    const [id] = this.database.column<number>(
      `INSERT INTO files (path, stamp, role, language, problem) VALUES (?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET stamp = excluded.stamp, problem = excluded.problem RETURNING id`,
      path,
      stamp,
      role,
      language ?? null,
      problem ?? null,
    );
    this.fileIds.set(path, id);

    if (text !== undefined) this.database.run("REPLACE INTO texts VALUES (?, ?)", this.fileId(path), text);
    else this.database.run("DELETE FROM texts WHERE file = ?", this.fileId(path));
  }

  removeFile(path: string): void {
    this.removeFacts(path);
    this.database.run("DELETE FROM texts WHERE file = ?", this.fileId(path));
    this.database.run("DELETE FROM files WHERE path = ?", path);
  }

  removeFacts(path: string): void {
    if (this.database.isNew) return;

    this.saveSymbols(path, []);
    for (const table of ["facts", "resolutions", "shared", "edges", "unresolved"]) {
      this.database.run(`DELETE FROM ${table} WHERE file = ?`, this.fileId(path));
    }
  }

  saveFacts(path: string, json: string, packageName: string | undefined, sharedKeys: string[]): void {
    const file = this.fileId(path);
    this.database.run("REPLACE INTO facts VALUES (?, ?)", file, json);

    if (!this.database.isNew) this.database.run("DELETE FROM shared WHERE file = ?", file);
    for (const key of sharedKeys) {
      this.database.run("INSERT INTO shared VALUES (?, ?)", sharedKey(packageName ?? "", key), file);
    }
  }

  /** A symbol that keeps its key keeps its id, so that other files' edges to it stay as they are. */
  saveSymbols(path: string, symbols: SymbolFact[]): void {
    const earlier = this.database.isNew ? new Map<string, number>() : this.idsIn(path);

    for (const id of earlier.values()) this.database.run("DELETE FROM search WHERE rowid = ?", id);
    if (earlier.size > 0) this.database.run("DELETE FROM symbols WHERE file = ?", this.fileId(path));

    this.symbolIds.set(path, new Map());
    for (const symbol of symbols) this.addSymbol(path, symbol, earlier.get(symbol.key));
  }

  addSymbol(path: string, symbol: SymbolFact, knownId?: number): void {
    const { key, name, shortName, kind, line, column, endLine, signature, doc } = symbol;
    const id = this.database.run(
      "INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      knownId ?? null,
      this.fileId(path),
      key,
      name,
      shortName,
      kind,
      line,
      column,
      endLine,
      signature,
      doc,
      Number(symbol.exported),
      Number(symbol.test),
    );
    this.idsIn(path).set(key, id);

    this.unsearchable.push({ id, path, symbol });
  }

  /** FTS5 flushes to disk whenever another statement comes between its inserts, so these come last. */
  finish(): void {
    const sql = "INSERT INTO search (rowid, name, context, doc) VALUES (?, ?, ?, ?)";
    const pathWords = new Map<string, string>();

    for (const { id, path, symbol } of this.unsearchable.sort((a, b) => a.id - b.id)) {
      const { name, shortName, doc } = symbol;
      const place = cached(pathWords, path, () => splitWords(path.replace(/\.\w+$/, "")));
      this.database.run(
        sql,
        id,
        splitWords(shortName),
        `${splitWords(name.slice(0, -shortName.length))} ${place}`,
        doc,
      );
    }
  }

  saveResolution(path: string, resolution: Resolution, modules: (string | undefined)[][]): void {
    const { database } = this;
    const file = this.fileId(path);

    if (!database.isNew) {
      database.run(`DELETE FROM edges WHERE file = ? AND kind NOT IN ${linkKinds}`, file);
      database.run("DELETE FROM unresolved WHERE file = ?", file);
      database.run("UPDATE files SET precise = 0 WHERE id = ?", file);
    }

    for (const edge of resolution.edges) this.addEdge(path, edge);
    for (const { from, name, isForeign, evidence } of resolution.unresolved) {
      const { line, column, start, end } = evidence;
      const sql = "INSERT INTO unresolved VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
      database.run(sql, file, this.symbolId(from), name, Number(isForeign), line, column, start, end);
    }

    const reads = Buffer.from(Int32Array.from(resolution.reads, hashKey).buffer);
    const http = resolution.http ? JSON.stringify(resolution.http) : null;
    database.run("REPLACE INTO resolutions VALUES (?, ?, ?, ?)", file, reads, JSON.stringify(modules), http);
  }

  addEdge(path: string, { kind, from, to, provenance, evidence }: ResolvedEdge): void {
    this.database.run(
      "INSERT INTO edges VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      this.fileId(path),
      kind,
      this.symbolId(from),
      this.symbolId(to),
      provenance,
      confidences[provenance],
      evidence.line,
      evidence.column,
      evidence.start,
      evidence.end,
    );
  }

  /** Removes what is recorded of the calls at these places. */
  removeCalls(path: string, sites: Evidence[]): void {
    const places = JSON.stringify(sites.map(({ line, column, end }) => `${line}:${column}:${end}`));
    const atSites = "file = ? AND line || ':' || column || ':' || end IN (SELECT value FROM json_each(?))";

    this.database.run(`DELETE FROM edges WHERE kind = 'calls' AND ${atSites}`, this.fileId(path), places);
    this.database.run(`DELETE FROM unresolved WHERE ${atSites}`, this.fileId(path), places);
  }

  /** By path, in the order of the paths. */
  httpFacts(): [string, HttpFacts][] {
    const sql =
      "SELECT path, http FROM resolutions JOIN files ON id = file WHERE http IS NOT NULL ORDER BY path";
    return this.database
      .all<{ path: string; http: string }>(sql)
      .map(({ path, http }) => [path, JSON.parse(http)]);
  }

  clearRoutes(): void {
    if (this.database.isNew) return;

    const routes = "SELECT id FROM symbols WHERE kind = 'route'";
    this.database.run(`DELETE FROM edges WHERE kind IN ${linkKinds}`);
    this.database.run(`DELETE FROM search WHERE rowid IN (${routes})`);
    this.database.run("DELETE FROM symbols WHERE kind = 'route'");
  }

  /** The line that declares a symbol, or the file's first line if the symbol is another file's. */
  declarationEvidence(path: string, symbol: SymbolName | undefined): Evidence {
    const id = symbol?.path === path ? this.symbolId(symbol) : null;
    const { line = 1, column = 1 } =
      this.database.one<Evidence>("SELECT line, column FROM symbols WHERE id = ?", id) ?? {};
    const lines = new Lines(
      this.database.column<string>("SELECT text FROM texts WHERE file = ?", this.fileId(path))[0] ?? "",
    );
    return { line, column, start: lines.startOf(line), end: lines.startOf(line + 1) };
  }

  private fileId(path: string): number {
    const sql = "SELECT id FROM files WHERE path = ?";
    return cached(this.fileIds, path, () => this.database.column<number>(sql, path)[0]) as number;
  }

  private symbolId({ path, key }: SymbolName): number {
    return this.idsIn(path).get(key) as number;
  }

  private idsIn(path: string): Map<string, number> {
    return cached(this.symbolIds, path, () => {
      const sql = "SELECT key, id FROM symbols WHERE file = ?";
      const rows = this.database.all<{ key: string; id: number }>(sql, this.fileId(path));
      return new Map(rows.map(({ key, id }) => [key, id]));
    });
  }
}
