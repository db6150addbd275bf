import { setTimeout as sleep } from "node:timers/promises";
import { labels, reach } from "./engine.ts";
import { listManaged, removeContainer, removeUnusedVolumes } from "./sweep.ts";

async function reap([address = "", owner = ""]: string[]): Promise<void> {
  const engine = await reach(address);

  // The later passes catch a container that the engine was still creating when the controller died.
  for (const delay of [0, 2_000, 8_000]) {
    await sleep(delay);

    const containers = await listManaged(engine, `${labels.owner}=${owner}`);
    const abandoned = containers.filter(
      ({ Labels, State }) => Labels[labels.role] !== "hub" || (delay > 0 && State === "created"),
    );
    await Promise.allSettled(abandoned.map(({ Id }) => removeContainer(engine, Id)));
    await removeUnusedVolumes(engine);
  }
}

void reap(process.argv.slice(2));
