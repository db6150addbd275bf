import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { expect, it } from "vitest";
import { trimImageCache } from "../../../src/controller/sandbox/docker/cache.ts";
import { Runs } from "../../../src/controller/store/runs.ts";
import { trimSnapshots } from "../../../src/controller/upkeep/snapshot-cache.ts";
import { trust } from "../../support/cli.ts";
import { folderWith, writeFiles } from "../../support/folders.ts";
import { controllerIn, ownHome } from "../../support/homes.ts";

it("evicts the least recently used images down to the limit, but none just used, in use or another user's", async () => {
  ownHome();
  const { facts } = await controllerIn(folderWith());
  const name = (tag: string) => `localhost/trust-environment:${tag}`;
  const hoursAgo = { oldest: 9, busy: 8, older: 7, newer: 6, fresh: 0 };
  for (const [tag, hours] of Object.entries(hoursAgo))
    facts.set("lastUse", name(tag), Date.now() - hours * 3600_000);

  // The real engine's images are shared with the other tests, so this one is a list.
  let tags = [...Object.keys(hoursAgo), "anothers"];
  const docker = {
    listImages: async () => tags.map((tag) => ({ RepoTags: [name(tag)], Size: 100 })),
    getImage: (image: string) => ({
      remove: async () => {
        if (image === name("busy")) throw new Error("in use");
        tags = tags.filter((tag) => name(tag) !== image);
      },
    }),
  };

  await trimImageCache({ docker }, facts, 300);
  expect(tags).toEqual(["busy", "newer", "fresh", "anothers"]);
  await trimImageCache({ docker }, facts, 0);
  expect(tags).toEqual(["busy", "fresh", "anothers"]);
});

it("drops snapshots that nothing needs, and keeps a run's and the working tree's", async () => {
  ownHome();
  const cwd = folderWith({ "a.txt": "kept by a run" });
  const { store, capture, database, facts } = await controllerIn(cwd);
  const versions = [await capture()];
  for (const text of [randomUUID(), "current"]) {
    writeFiles(cwd, { "a.txt": text });
    versions.push(await capture());
  }
  const written = await store.write(versions[0], [{ path: "b.txt", content: "written by a run" }]);
  new Runs(database, cwd).create(
    { request: "r" },
    { state: { base: versions[0], milestones: [{ snapshot: written }] } },
  );

  const deleted = await controllerIn(folderWith({ a: "a" }));
  await deleted.capture();
  rmSync(deleted.project.root, { recursive: true });
  execFileSync("find", [store.folder, "-exec", "touch", "-t", "202001010000", "{}", "+"]);

  expect(await trimSnapshots(database, facts, 2 ** 30)).toBe(0);
  await trimSnapshots(database, facts, 0);

  const text = async (snapshot: string, path = "a.txt") => (await store.texts(snapshot, [path])).get(path);
  expect([await text(versions[0]), await text(versions[2]), await text(written, "b.txt")]).toEqual([
    "kept by a run",
    "current",
    "written by a run",
  ]);
  await expect(text(versions[1])).rejects.toThrow();
  expect(existsSync(deleted.store.folder)).toBe(false);
});

it("doctor checks each part through the real engine, and gives a remedy for what is wrong", async () => {
  const doctor = async (files = {}) => {
    const env = { ANTHROPIC_API_KEY: "sk-test" };
    const { status, stdout } = await trust(["doctor", "--json"], { cwd: folderWith(files), env });
    return { status, ...JSON.parse(stdout) };
  };

  const healthy = await doctor();
  expect(healthy.checks.map(({ name }) => name)).toEqual([
    "configuration",
    "engine",
    "images",
    "NATS",
    "keys",
    "disk",
  ]);
  expect(healthy).toMatchObject({ status: 0, ok: true });

  const broken = await doctor({ ".trust/config.yaml": "nonsense: 1" });
  expect(broken.status).toBe(1);
  expect(broken.checks[0]).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("nonsense"),
    remedy: expect.any(String),
  });
});

it("images build names the images, and refuses an unknown language", async () => {
  const cwd = folderWith();
  expect((await trust(["images", "build", "python"], { cwd })).stdout).toMatch(
    /trust-hub:\w+\n.*trust-python:\w+\n$/,
  );
  expect((await trust(["images", "build", "cobol"], { cwd })).status).toBe(2);
});
