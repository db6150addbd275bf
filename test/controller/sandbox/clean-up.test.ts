import { once } from "node:events";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { baseRecipe } from "../../../src/controller/sandbox/docker/recipes.ts";
import { sweep } from "../../../src/controller/sandbox/docker/sweep.ts";
import { openLauncher } from "../../../src/controller/workplace.ts";
import { packageRoot } from "../../../src/host/package-root.ts";
import { startTrust, trust } from "../../support/cli.ts";
import { dockerLines } from "../../support/docker.ts";
import { folderWith } from "../../support/folders.ts";
import { containersOf, controllerIn, ownHome } from "../../support/homes.ts";
import { seededRandom } from "../../support/seeded.ts";

const patiently = { timeout: 90_000, interval: 500 };

async function sleeping(cwd: string) {
  const running = startTrust(["exec", "--", "sh", "-c", "echo up; sleep 999"], { cwd });
  await once(running.child.stdout, "data");
  return running;
}

it("removes its sandbox on Ctrl+C, and exits 130", async () => {
  const { hub } = ownHome();
  const { child, result } = await sleeping(folderWith());
  expect(containersOf(hub())).toHaveLength(1);

  child.kill("SIGINT");
  expect((await result).status).toBe(130);
  expect(containersOf(hub())).toEqual([]);
});

it("has a runner that exits by itself when its controller falls silent", async () => {
  const { hub } = ownHome();
  const { child, result } = await sleeping(folderWith());

  // A stopped controller removes nothing, and does not wake its reaper either.
  child.kill("SIGSTOP");
  await expect.poll(() => containersOf(hub()), patiently).toEqual([]);
  child.kill("SIGKILL");
  await result;
});

it("leaves nothing of a start that fails half-way", async () => {
  const { hub } = ownHome({
    services: {
      broken: { image: baseRecipe().name, port: 1, command: ["sh", "-c", "echo no disk; exit 1"] },
    },
  });
  const { status, stderr } = await trust(["exec", "--", "true"], { cwd: folderWith() });

  expect(status).toBe(3);
  expect(stderr).toContain("The service broken exited:\nno disk");
  await expect.poll(() => containersOf(hub()), patiently).toEqual([]);
});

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

it("sweeps up a container whose hub is gone, and not one in use", async () => {
  const controller = await controllerIn(folderWith());
  const sandbox = await controller.lease();
  const [orphan] = dockerLines(
    "create",
    "--label=trust.role=sandbox",
    "--label=trust.hub=gone",
    baseRecipe().name,
    "true",
  );

  await sweep((await openLauncher(controller.workplace)).engine);
  expect(dockerLines("ps", "--all", "--quiet", "--no-trunc")).not.toContain(orphan);
  expect((await sandbox.exec(["true"])).status).toBe(0);
});

it("lets processes of two versions start at once on one project and one home", async () => {
  ownHome();
  const other = folderWith();
  for (const part of ["bin", "dist", "images", "package.json", "oclif.manifest.json"]) {
    cpSync(join(packageRoot, part), join(other, part), { recursive: true });
  }
  symlinkSync(join(packageRoot, "node_modules"), join(other, "node_modules"));
  const runner = join(other, "dist/image/runner.cjs");
  writeFileSync(runner, `${readFileSync(runner)}\n// another version`);

  const cwd = folderWith({ "a.txt": "a" });
  const command = [
    "exec",
    "--",
    "sh",
    "-c",
    "sleep 1; cat a.txt; grep -c 'another version' /opt/trust/runner.cjs",
  ];
  const entries = [undefined, undefined, join(other, "bin/run.js"), join(other, "bin/run.js")];
  const results = await Promise.all(entries.map((entry) => trust(command, { cwd, entry })));

  expect(
    results.map(({ stdout }) => stdout),
    results.map(({ stderr }) => stderr).join(),
  ).toEqual(["a0\n", "a0\n", "a1\n", "a1\n"]);
});
