import type Docker from "dockerode";
import type { Facts } from "../../store/facts.ts";
import { type Engine, labels } from "./engine.ts";
import { namePrefix } from "./recipes.ts";

export interface CachedImage {
  name: string;
  /** What it adds to the image that it is built on. */
  bytes: number;
  lastUse: number;
}

// Another process may be about to start a sandbox from an image that was used this recently.
const inUseMs = 10 * 60_000;

/** trust's images, the least recently used first. */
export async function cachedImages({ docker }: Engine, facts: Facts): Promise<CachedImage[]> {
  const images = await docker.listImages({ filters: { reference: [`${namePrefix}*`] } });
  const sizes = new Map(images.flatMap((image) => namesOf(image).map((name) => [name, image.Size])));

  const cached = images.flatMap((image) =>
    namesOf(image).map((name) => ({
      name,
      bytes: Math.max(0, image.Size - (sizes.get(image.Labels?.[labels.parent] ?? "") ?? 0)),
      lastUse: Math.max(facts.get("lastUse", name) ?? 0, image.Created * 1000),
    })),
  );
  return cached.sort((a, b) => a.lastUse - b.lastUse);
}

/** Removes the least recently used images until the rest fit in `maxBytes`, and returns those removed. */
export async function trimImageCache(engine: Engine, facts: Facts, maxBytes: number): Promise<CachedImage[]> {
  const images = await cachedImages(engine, facts);
  let excess = images.reduce((sum, { bytes }) => sum + bytes, 0) - maxBytes;

  // Every other image is built on the base, so removing it would free nothing.
  const idle = images.filter(
    ({ name, lastUse }) => Date.now() - lastUse > inUseMs && !name.startsWith(`${namePrefix}base`),
  );
  const removed: CachedImage[] = [];
  for (const image of idle) {
    if (excess <= 0) break;
    if (!(await removeImage(engine, facts, image.name))) continue;

    excess -= image.bytes;
    removed.push(image);
  }
  return removed;
}

/** False when a container is using the image. */
export async function removeImage({ docker }: Engine, facts: Facts, name: string): Promise<boolean> {
  const removed = await docker
    .getImage(name)
    .remove()
    .then(
      () => true,
      () => false,
    );
  if (removed) facts.forget("lastUse", name);
  return removed;
}

/** Removes the stages that builds leave behind, and returns their size. */
export async function removeBuildLeftovers({ docker }: Engine): Promise<number> {
  const filters = { label: [`${labels.managed}=true`], dangling: ["true"], until: ["1h"] };
  return (await docker.pruneImages({ filters })).SpaceReclaimed ?? 0;
}

function namesOf(image: Docker.ImageInfo): string[] {
  return (image.RepoTags ?? []).filter((name) => name.startsWith(namePrefix));
}
