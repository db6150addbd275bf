import { cachedImages, removeBuildLeftovers, removeImage } from "../sandbox/docker/cache.ts";
import { findEngine } from "../sandbox/docker/engine.ts";
import { currentRecipes } from "../sandbox/docker/recipes.ts";
import { sweep } from "../sandbox/docker/sweep.ts";
import { openDatabase } from "../store/database.ts";
import { Facts } from "../store/facts.ts";
import { trimSnapshots } from "./snapshot-cache.ts";

export interface Pruned {
  containers: number;
  images: string[];
  bytes: number;
}

/** Removes what trust can make again. With `all`, that includes the images of this version. */
export async function prune(all: boolean): Promise<Pruned> {
  // The engine goes first, because on a full disk the database does not even open.
  const engine = await findEngine();
  const pruned: Pruned = { containers: await sweep(engine), images: [], bytes: 0 };

  const kept = new Set(all ? [] : currentRecipes().map(({ name }) => name));
  for (const { name, bytes } of await cachedImages(engine)) {
    if (kept.has(name) || !(await removeImage(engine, name))) continue;

    pruned.images.push(name);
    pruned.bytes += bytes;
  }
  pruned.bytes += await removeBuildLeftovers(engine);

  const database = await openDatabase();
  const facts = new Facts(database);
  for (const kind of ["learnedHosts", "inspection"] as const) facts.forget(kind);
  if (all) facts.forget("hostAnswer");
  for (const name of pruned.images) facts.forget("lastUse", name);

  pruned.bytes += await trimSnapshots(database, facts, 0);
  return pruned;
}
