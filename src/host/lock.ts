import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { digest } from "./digest.ts";
import { codeOf } from "./errors.ts";
import { homeFolder } from "./home.ts";

export interface Lock {
  release(): void;
}

/** Takes a lock shared by the user's trust processes. The system releases it when its holder dies. */
export function tryLock(name: string): Lock | undefined {
  // Node has no file locks of its own, and SQLite's work on every platform.
  const file = new Database(join(homeFolder("locks"), digest(name)), { timeout: 0 });

  try {
    file.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return { release: () => void file.close() };
  } catch (error) {
    file.close();
    if (codeOf(error) === "SQLITE_BUSY") return undefined;
    throw error;
  }
}

/** Waits for the named lock, and holds it while `work` runs. */
export async function withLock<T>(name: string, work: () => Promise<T>): Promise<T> {
  let lock = tryLock(name);
  for (let delay = 5; !lock; delay = Math.min(delay * 2, 200)) {
    await sleep(delay);
    lock = tryLock(name);
  }

  try {
    return await work();
  } finally {
    lock.release();
  }
}
