import { once } from "node:events";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { baseRecipe } from "../../../src/controller/sandbox/docker/recipes.ts";
import { sweep } from "../../../src/controller/sandbox/docker/sweep.ts";
import { openLauncher } from "../../../src/controller/workplace.ts";
import { packageRoot } from "../../../src/host/package-root.ts";
import { startTrust, trust } from "../../support/cli.ts";
import { dockerLines } from "../../support/docker.ts";
import { folderWith } from "../../support/folders.ts";
import { containersOf, controllerIn, ownHome } from "../../support/homes.ts";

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

it("has its containers removed after kill -9, even with a frozen runner, and then the idle hub goes", async () => {
  const { hub } = ownHome();
  const { child, result } = await sleeping(folderWith());
  const [hubId, [sandbox]] = [hub(), containersOf(hub())];
  const [volume] = dockerLines("inspect", "--format={{(index .Mounts 0).Name}}", hubId);
  dockerLines("exec", sandbox, "pkill", "-STOP", "trust-runner");

  child.kill("SIGKILL");
  await result;
  await expect.poll(() => containersOf(hubId), patiently).toEqual([]);
  await expect.poll(hub, patiently).toBeUndefined();
  await expect.poll(() => dockerLines("volume", "ls", "--quiet"), patiently).not.toContain(volume);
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
