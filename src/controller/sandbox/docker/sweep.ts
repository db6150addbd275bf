import type Docker from "dockerode";
import { type Engine, labels, statusOf } from "./engine.ts";

// No start takes this long, so a container that is still only created has lost its controller.
const abandonedSeconds = 300;

/** Removes a container and its nameless volumes, and returns when it is gone. */
export async function removeContainer({ docker }: Engine, id: string): Promise<void> {
  const container = docker.getContainer(id);

  try {
    await container.remove({ force: true, v: true });
  } catch (error) {
    // 409: the engine is removing it already.
    if (statusOf(error) === 409) await container.wait({ condition: "removed" }).catch(() => {});
    else if (statusOf(error) !== 404) throw error;
  }
}

export function listManaged(
  { docker }: Engine,
  label: string = labels.role,
): Promise<Docker.ContainerInfo[]> {
  return docker.listContainers({ all: true, filters: { label: [label] } });
}

/** Removes what no controller can be using, such as what a power cut leaves. Returns how many containers. */
export async function sweep(engine: Engine): Promise<number> {
  const containers = await listManaged(engine);
  const hubs = new Set(containers.filter(({ State }) => State === "running").map(({ Id }) => Id));

  const abandoned = containers.filter(({ State, Created, Labels }) => {
    const hub = Labels[labels.hub];
    if (hub && !hubs.has(hub)) return true;
    return State !== "running" && Date.now() / 1000 - Created > abandonedSeconds;
  });

  await Promise.all(abandoned.map(({ Id }) => removeContainer(engine, Id)));
  await removeUnusedVolumes(engine);
  return abandoned.length;
}

export async function removeUnusedVolumes({ docker }: Engine): Promise<void> {
  const { Volumes } = await docker.listVolumes({ filters: { label: [labels.role], dangling: ["true"] } });

  // Another process may be removing the same volume.
  await Promise.allSettled((Volumes ?? []).map(({ Name }) => docker.getVolume(Name).remove()));
}
