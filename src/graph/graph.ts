import { join } from "node:path";
import { codeOf } from "../host/errors.ts";
import { withLock } from "../host/lock.ts";
import { findProject, type Project, projectFolder } from "../host/project.ts";
import type { Source } from "./source.ts";
import { IndexDatabase, removeIndex } from "./store/database.ts";
import { scan } from "./sync/scan.ts";
import { workingTree } from "./working-tree.ts";

export interface SyncReport {
  /** Files that were new or edited. */
  read: number;
  removed: number;
  /** Files whose edges were worked out, which includes those that depend on an edit. */
  resolved: number;
}

/** A source and its index. Any number of processes may use one index at once. */
export class Graph {
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly source: Source,
    private readonly indexFile: string,
  ) {}

  /** Brings the index up to date, and runs `work` on it before anything can change it again. */
  use<T>(work: (database: IndexDatabase, report: SyncReport) => T | Promise<T>): Promise<T> {
    return this.exclusively(async () => {
      try {
        return await this.syncAndRun(work);
      } catch (error) {
        if (!/^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? "")) throw error;

        removeIndex(this.indexFile);
        return this.syncAndRun(work);
      }
    });
  }

  sync(): Promise<SyncReport> {
    return this.use((_database, report) => report);
  }

  /** Deletes the index, so that the next use builds it anew. */
  clear(): Promise<void> {
    return this.exclusively(async () => removeIndex(this.indexFile));
  }

  private exclusively<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(() => withLock(this.indexFile, work));
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async syncAndRun<T>(
    work: (database: IndexDatabase, report: SyncReport) => T | Promise<T>,
  ): Promise<T> {
    using database = new IndexDatabase(this.indexFile);
    const changes = await scan(this.source, database);
    const report = { read: changes.written.length, removed: changes.removed.length, resolved: 0 };
    const hasEdits = report.read + report.removed > 0;

    if (hasEdits || changes.touched.length > 0 || database.isNew) {
      await database.write(async () => {
        for (const { path, stamp } of changes.touched)
          database.run("UPDATE files SET stamp = ? WHERE path = ?", stamp, path);
        // The parsers and the resolver are loaded only when there is work for them.
        if (hasEdits)
          report.resolved = await (await import("./sync/update.ts")).applyChanges(database, changes);
      });
    }
    return await work(database, report);
  }
}

/** The graph of a project's working tree. */
export function projectGraph(project: Project = findProject()): Graph {
  return new Graph(workingTree(project), join(projectFolder(project), "graph.db"));
}
