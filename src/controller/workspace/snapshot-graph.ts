import { join } from "node:path";
import { Graph } from "../../graph/graph.ts";
import type { Source } from "../../graph/source.ts";
import { modes, type Snapshot, type SnapshotStore } from "./snapshots.ts";

/** The code graph of a snapshot. A project's snapshots share one index, so moving between them is a sync. */
export function snapshotGraph(store: SnapshotStore, snapshot: Snapshot): Graph {
  const source: Source = {
    async list(wanted) {
      const files = [...(await store.entries(snapshot))].filter(([path]) => wanted(path));
      const sizes = await store.sizes(files.map(([, { id }]) => id));

      return files.map(([path, { id, mode }], index) => ({
        path,
        stamp: `${id} ${mode}`,
        size: sizes[index],
        unreadable: mode === modes.link ? "symbolic link" : undefined,
      }));
    },

    async read(wanted) {
      const entries = await store.entries(snapshot);
      return store.read(wanted.map(({ path }) => entries.get(path)?.id ?? ""));
    },
  };
  return new Graph(source, join(store.folder, "graph.db"));
}
