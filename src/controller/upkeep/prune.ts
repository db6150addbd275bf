import { cachedImages, removeBuildLeftovers, removeImage } from "../sandbox/docker/cache.ts";
import { currentRecipes } from "../sandbox/docker/recipes.ts";
import { sweep } from "../sandbox/docker/sweep.ts";
import { openLauncher, type Workplace } from "../workplace.ts";
import { trimSnapshots } from "./snapshot-cache.ts";

export interface Pruned {
  containers: number;
  images: string[];
  bytes: number;
}

/** Removes what trust can make again. With `all`, that includes the images of this version. */
export async function prune(workplace: Workplace, all: boolean): Promise<Pruned> {
  const { facts, database } = workplace;
  const { engine } = await openLauncher(workplace);
  const pruned: Pruned = { containers: await sweep(engine), images: [], bytes: 0 };

  const kept = new Set(all ? [] : currentRecipes().map(({ name }) => name));
  for (const image of await cachedImages(engine, facts)) {
    if (kept.has(image.name) || !(await removeImage(engine, facts, image.name))) continue;

    pruned.images.push(image.name);
    pruned.bytes += image.bytes;
  }

  facts.forget("learnedHosts");
  if (all) facts.forget("hostAnswer");

  pruned.bytes += (await removeBuildLeftovers(engine)) + (await trimSnapshots(database, facts, 0));
  return pruned;
}
