import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";
import { packageRoot } from "../src/host/package-root.ts";
import { trust } from "./support/cli.ts";
import { noKeys } from "./support/fakes/index.ts";
import { folderWith, runGit } from "./support/folders.ts";

it("the demo replays the example with no key, through a repair, to a branch whose tests pass", async () => {
  const cwd = join(folderWith(), "demo");
  const env = { ...process.env, ...noKeys };
  const { status, stdout, stderr } = spawnSync(process.execPath, ["scripts/demo.js", cwd], {
    cwd: packageRoot,
    env,
    encoding: "utf8",
  });

  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/Not green.*Repairing.*Green/s);
  expect(stdout).toMatch(/recorded.*Built: .*develop "/s);
  expect(runGit(cwd, "branch", "--show-current")).toMatch(/^trust\//);
  expect((await trust(["exec", "--", "npm", "test"], { cwd })).status).toBe(0);
});
