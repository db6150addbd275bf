import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { codeOf, UsageError } from "../../host/errors.ts";
import { homeFolder } from "../../host/home.ts";
import { withLock } from "../../host/lock.ts";
import { migrations } from "./migrations.ts";

export type Database = Sqlite.Database;

/** Opens the database that the user's trust processes share, and brings it up to date. */
export async function openDatabase(steps: string[] = migrations): Promise<Database> {
  const path = join(homeFolder(), "trust.db");
  createPrivately(path);

  const database = new Sqlite(path, { timeout: 30_000 });
  try {
    // SQLite does not wait its turn when two processes switch a new file to WAL at once.
    if (versionOf(database) !== steps.length)
      await withLock("migration", async () => migrate(database, steps));
    database.exec("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL");
    return database;
  } catch (cause) {
    database.close();
    if (!/^SQLITE_(NOTADB|CORRUPT)/.test(codeOf(cause) ?? "")) throw cause;
    throw new UsageError(`${path} is damaged.`, "Restore it, or move it away to start with no runs.", {
      cause,
    });
  }
}

function createPrivately(path: string): void {
  try {
    closeSync(openSync(path, "wx", 0o600));
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

function versionOf(database: Database): number {
  return database.pragma("user_version", { simple: true }) as number;
}

function migrate(database: Database, steps: string[]): void {
  const version = versionOf(database);
  if (version > steps.length) {
    const remedy = "Upgrade trust, or give this version its own TRUST_HOME.";
    throw new UsageError(`${database.name} was written by a newer version of trust.`, remedy);
  }

  database.pragma("journal_mode = WAL");
  database.transaction(() => {
    for (const step of steps.slice(version)) database.exec(step);
    database.pragma(`user_version = ${steps.length}`);
  })();
}
