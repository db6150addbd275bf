import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { startTrust, trust } from "../support/cli.ts";
import { dockerLines } from "../support/docker.ts";
import { folderWith } from "../support/folders.ts";
import { containersOf, controllerIn, ownHome } from "../support/homes.ts";
import { seededRandom } from "../support/seeded.ts";

const patiently = { timeout: 90_000, interval: 500 };

it("leaves no container or volume after 200 sandbox lifetimes with seeded kills", {
  timeout: 900_000,
}, async () => {
  const { hub } = ownHome();
  const cwd = folderWith({ "a.txt": "a" });
  const random = seededRandom(200);
  const hubs = new Map<string, string>();
  const noteHub = () =>
    hubs.set(hub(), dockerLines("inspect", "--format={{(index .Mounts 0).Name}}", hub())[0]);

  // A controller that lives on: its sandboxes end well, or are killed from inside, from outside or with the hub.
  const controller = await controllerIn(cwd);
  const [sandboxes, snapshot] = [await controller.sandboxes(), await controller.capture()];
  for (let round = 0; round < 40; round += 1) {
    const leased = await Promise.all(
      [1, 2, 3, 4].map(() => sandboxes.retrying(() => sandboxes.lease(snapshot))),
    );
    const fate = random();
    if (round === 0 || !hubs.has(hub())) noteHub();

    if (fate < 0.08) dockerLines("kill", hub());
    else if (fate < 0.4) await leased[0].shell("kill -9 $PPID").catch(() => {});
    else if (fate < 0.7)
      dockerLines("rm", "--force", dockerLines("ps", "-ql", `--filter=label=trust.hub=${hub()}`)[0]);
    for (const sandbox of leased) sandboxes.release(sandbox);
  }
  await sandboxes.retrying(() => sandboxes.lease(snapshot));
  noteHub();

  // Controllers that die: at any moment from before the container exists to after its command has started.
  const started = performance.now();
  await trust(["exec", "--", "true"], { cwd });
  const usualMs = performance.now() - started;
  for (let round = 0; round < 40; round += 1) {
    const { child, result } = startTrust(["exec", "--", "sleep", "999"], { cwd });
    await sleep(usualMs * (0.25 + random()));
    child.kill(random() < 0.75 ? "SIGKILL" : "SIGINT");
    await result;
  }
  await sandboxes.close();

  expect(hubs.size).toBeGreaterThan(1);
  await expect.poll(() => [...hubs.keys()].flatMap(containersOf), patiently).toEqual([]);
  await expect.poll(hub, patiently).toBeUndefined();
  const volumes = () =>
    dockerLines("volume", "ls", "--quiet").filter((name) => [...hubs.values()].includes(name));
  await expect.poll(volumes, patiently).toEqual([]);
});
