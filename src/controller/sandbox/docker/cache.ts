import type Docker from "dockerode";
import type { Facts } from "../../store/facts.ts";
import { type Engine, labels } from "./engine.ts";
import { namePrefix } from "./recipes.ts";

export interface CachedImage {
  name: string;
  /** What it adds to the image that it is built on. */
  bytes: number;
}

// Another process may be about to start a sandbox from an image that was used this recently.
const inUseMs = 10 * 60_000;

export async function cachedImages({ docker }: Engine): Promise<CachedImage[]> {
  const images = await docker.listImages({ filters: { reference: [`${namePrefix}*`] } });
  const sizes = new Map(images.flatMap((image) => namesOf(image).map((name) => [name, image.Size])));

  return images.flatMap((image) =>
    namesOf(image).map((name) => ({
      name,
      bytes: Math.max(0, image.Size - (sizes.get(image.Labels?.[labels.parent] ?? "") ?? 0)),
    })),
  );
}

/** Removes the least recently used images until the rest fit in `maxBytes`. */
export async function trimImageCache(engine: Engine, facts: Facts, maxBytes: number): Promise<void> {
  // Other users of the engine have images too, and their own limits.
  const uses = new Map(facts.all("lastUse"));
  const images = (await cachedImages(engine)).filter(({ name }) => uses.has(name));
  const lastUse = ({ name }: CachedImage): number => uses.get(name) ?? 0;
  let excess = images.reduce((sum, { bytes }) => sum + bytes, 0) - maxBytes;

  // Every other image is built on the base, so removing it would free nothing.
  const idle = images.filter(
    (image) => Date.now() - lastUse(image) > inUseMs && !image.name.startsWith(`${namePrefix}base`),
  );
  for (const { name, bytes } of idle.sort((a, b) => lastUse(a) - lastUse(b))) {
    if (excess <= 0) break;
    if (!(await removeImage(engine, name))) continue;

    excess -= bytes;
    facts.forget("lastUse", name);
  }
}

/** False when a container is using the image. */
export function removeImage({ docker }: Engine, name: string): Promise<boolean> {
  return docker
    .getImage(name)
    .remove()
    .then(
      () => true,
      () => false,
    );
}

/** Removes the stages that builds leave behind, and returns their size. */
export async function removeBuildLeftovers({ docker }: Engine): Promise<number> {
  const filters = { label: [`${labels.managed}=true`], dangling: ["true"], until: ["1h"] };
  return (await docker.pruneImages({ filters })).SpaceReclaimed ?? 0;
}

function namesOf(image: Docker.ImageInfo): string[] {
  return (image.RepoTags ?? []).filter((name) => name.startsWith(namePrefix));
}
