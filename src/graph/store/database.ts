import { rmSync } from "node:fs";
import Database from "better-sqlite3";
import { cached } from "../cached.ts";

/** Raise this whenever the schema, the facts or the rules of resolution change. Older indexes are rebuilt. */
const formatVersion = 3;

const tables = `
  CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL,
    role TEXT NOT NULL, language TEXT, problem TEXT, precise INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE texts (file INTEGER PRIMARY KEY, text TEXT NOT NULL);
  CREATE TABLE facts (file INTEGER PRIMARY KEY, facts TEXT NOT NULL);
  CREATE TABLE resolutions (file INTEGER PRIMARY KEY, reads BLOB NOT NULL, modules TEXT NOT NULL, http TEXT);
  CREATE TABLE shared (key TEXT NOT NULL, file INTEGER NOT NULL, PRIMARY KEY (key, file)) WITHOUT ROWID;
  CREATE TABLE symbols (
    id INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER NOT NULL, key TEXT NOT NULL,
    name TEXT NOT NULL, shortName TEXT NOT NULL, kind TEXT NOT NULL,
    line INTEGER NOT NULL, column INTEGER NOT NULL, endLine INTEGER NOT NULL,
    signature TEXT NOT NULL, doc TEXT NOT NULL, exported INTEGER NOT NULL, test INTEGER NOT NULL
  );
  CREATE TABLE edges (
    file INTEGER NOT NULL, kind TEXT NOT NULL, source INTEGER NOT NULL, target INTEGER NOT NULL,
    provenance TEXT NOT NULL, confidence REAL NOT NULL,
    line INTEGER NOT NULL, column INTEGER NOT NULL, start INTEGER NOT NULL, end INTEGER NOT NULL
  );
  CREATE TABLE unresolved (
    file INTEGER NOT NULL, source INTEGER NOT NULL, name TEXT NOT NULL, isForeign INTEGER NOT NULL,
    line INTEGER NOT NULL, column INTEGER NOT NULL, start INTEGER NOT NULL, end INTEGER NOT NULL
  );
  CREATE VIRTUAL TABLE search USING fts5(
    name, context, doc, content = '', contentless_delete = 1, detail = column, tokenize = 'porter unicode61'
  );
`;

const indexes = `
  CREATE INDEX symbols_by_file ON symbols (file);
  CREATE INDEX symbols_by_name ON symbols (shortName);
  CREATE INDEX shared_by_file ON shared (file);
  CREATE INDEX edges_by_file ON edges (file);
  CREATE INDEX edges_by_source ON edges (source);
  CREATE INDEX edges_by_target ON edges (target);
  CREATE INDEX unresolved_by_file ON unresolved (file);
  CREATE INDEX unresolved_by_name ON unresolved (name);
`;

type Parameter = string | number | Buffer | null;

/** An index file. Its user holds the index's lock for as long as it is open. */
export class IndexDatabase implements Disposable {
  /** Whether nothing has been indexed yet. */
  isNew: boolean;
  private database: Database.Database;
  private readonly statements = new Map<string, Database.Statement>();

  constructor(path: string) {
    this.database = new Database(path);
    this.isNew = this.database.pragma("user_version", { simple: true }) !== formatVersion;

    if (this.isNew) {
      this.database.close();
      removeIndex(path);
      this.database = new Database(path);
      this.database.pragma("page_size = 16384");
    }
    this.database.pragma("synchronous = NORMAL");
  }

  /** Runs `work` as one transaction. A new index gets its SQL indexes last, which is faster. */
  async write<T>(work: () => Promise<T>): Promise<T> {
    this.database.exec("BEGIN IMMEDIATE");
    if (this.isNew) this.database.exec(tables);

    const result = await work();

    if (this.isNew) this.database.exec(`${indexes} PRAGMA user_version = ${formatVersion};`);
    this.database.exec("COMMIT");
    this.isNew = false;
    return result;
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.statement(sql).all(...parameters) as Row[];
  }

  one<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.statement(sql).get(...parameters) as Row | undefined;
  }

  /** The first column of every row. */
  column<Cell>(sql: string, ...parameters: Parameter[]): Cell[] {
    const statement = this.statement(sql).pluck();
    return statement.all(...parameters) as Cell[];
  }

  /** Gives the id of the row that was inserted, if one was. */
  run(sql: string, ...parameters: Parameter[]): number {
    return Number(this.statement(sql).run(...parameters).lastInsertRowid);
  }

  /** A transaction that is still open is rolled back. */
  [Symbol.dispose](): void {
    this.database.close();
  }

  private statement(sql: string): Database.Statement {
    return cached(this.statements, sql, () => this.database.prepare(sql));
  }
}

export function removeIndex(path: string): void {
  for (const file of [path, `${path}-journal`]) rmSync(file, { force: true });
}
