import { type FSWatcher, watch } from "node:fs";
import { join } from "node:path";
import type { Graph } from "./graph.ts";
import { foldersAbove } from "./languages/paths.ts";
import { roleOf } from "./languages/table.ts";

const quietMilliseconds = 200;

/**
 * Syncs now, and soon after each change, so that a query seldom has to. Queries still check for
 * themselves, so an event that is missed costs only time.
 */
export function keepInSync(graph: Graph, root: string, report: (error: unknown) => void): Disposable {
  // A recursive watch would take in node_modules and every other ignored folder.
  const watchers = new Map<string, FSWatcher | undefined>();
  const timer = setTimeout(() => void sync().catch(report), quietMilliseconds).unref();
  let isStopped = false;

  async function sync(): Promise<void> {
    const paths = await graph.use((database) => database.column<string>("SELECT path FROM files"));
    watchOnly(new Set(isStopped ? [] : ["", ...paths.flatMap(foldersAbove)]));
  }

  function watchOnly(folders: Set<string>): void {
    for (const [folder, watcher] of watchers) {
      if (folders.has(folder)) continue;
      watcher?.close();
      watchers.delete(folder);
    }
    for (const folder of folders)
      if (!watchers.has(folder)) watchers.set(folder, watchFolder(join(root, folder), noteChange));
  }

  function noteChange(name: string | null): void {
    const mayBeFolder = !name?.includes(".");
    if (mayBeFolder || name === ".gitignore" || (name && roleOf(name))) timer.refresh();
  }

  return {
    [Symbol.dispose]() {
      isStopped = true;
      clearTimeout(timer);
      watchOnly(new Set());
    },
  };
}

/** A folder that is gone, or past the system's limit on watches, goes unwatched. */
function watchFolder(folder: string, onChange: (name: string | null) => void): FSWatcher | undefined {
  try {
    const watcher = watch(folder, { persistent: false }, (_event, name) => onChange(name));
    return watcher.on("error", () => watcher.close());
  } catch {
    return undefined;
  }
}
