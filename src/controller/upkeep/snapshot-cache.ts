import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { git } from "../../host/git.ts";
import { withLock } from "../../host/lock.ts";
import type { Database } from "../store/database.ts";
import type { Facts } from "../store/facts.ts";
import { Runs } from "../store/runs.ts";
import { SnapshotStore } from "../workspace/snapshots.ts";

const dayMs = 24 * 3600_000;

// A command that is still running may need a snapshot that no run has recorded.
const inUseHours = 1;

/** Trims the snapshot stores, at most once a day. */
export async function trimSnapshotsDaily(database: Database, facts: Facts, maxBytes: number): Promise<void> {
  const last = facts.get("lastTrim", "");
  if (last && Date.now() - last < dayMs) return;

  facts.set("lastTrim", "", Date.now());
  if (last) await trimSnapshots(database, facts, maxBytes);
}

/** Drops snapshots that no run needs, oldest project first, until the stores fit. Returns the bytes freed. */
export async function trimSnapshots(database: Database, facts: Facts, maxBytes: number): Promise<number> {
  const projects = facts.all("projectUse").sort(([, a], [, b]) => a - b);
  const stores: [SnapshotStore, number, number][] = [];
  for (const [root, lastUse] of projects) {
    const store = await SnapshotStore.open({ root, isRepository: false });
    stores.push([store, lastUse, await sizeOf(store)]);
  }

  const total = stores.reduce((sum, [, , bytes]) => sum + bytes, 0);
  let freed = 0;
  for (const [store, lastUse, bytes] of stores) {
    if (total - freed <= maxBytes) break;

    const needed = new Runs(database, store.project.root).snapshots();
    const isIdle = Date.now() - lastUse > inUseHours * 3600_000 || !existsSync(store.project.root);
    if (needed.length === 0 && isIdle) {
      rmSync(store.folder, { recursive: true, force: true });
      for (const kind of ["projectUse", "origin"] as const) facts.forget(kind, store.project.root);
      freed += bytes;
    } else {
      const origin = facts.get("origin", store.project.root);
      await withLock(store.folder, () => keepOnly(store, origin ? [...needed, origin.snapshot] : needed));
      freed += Math.max(0, bytes - (await sizeOf(store)));
    }
  }
  return freed;
}

/** Git also keeps what the store's index holds, which is the last snapshot of the working tree. */
async function keepOnly(store: SnapshotStore, snapshots: string[]): Promise<void> {
  const input = [...new Set(snapshots)]
    .map((snapshot) => `update refs/kept/${snapshot} ${snapshot}\n`)
    .join("");
  for (const old of ["refs/kept", "packed-refs"])
    rmSync(join(store.folder, old), { recursive: true, force: true });
  await git(["update-ref", "--stdin"], store.options({ input }));
  await git(["gc", "--quiet", `--prune=${inUseHours}.hours.ago`], store.options());
}

async function sizeOf(store: SnapshotStore): Promise<number> {
  const counts = await git(["count-objects", "--verbose"], store.options());
  return [...counts.matchAll(/^size.*: (\d+)$/gm)].reduce(
    (sum, [, kibibytes]) => sum + Number(kibibytes) * 1024,
    0,
  );
}
