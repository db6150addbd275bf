import { join } from "node:path";
import { expect, it } from "vitest";
import { packageRoot } from "../src/host/package-root.ts";
import { trust } from "./support/cli.ts";
import { noKeys } from "./support/fakes/index.ts";
import { folderWith, runGit } from "./support/folders.ts";

it("the demo replays the example with no key, through a repair, to a branch whose tests pass", async () => {
  const cwd = join(folderWith(), "demo");
  const entry = join(packageRoot, "scripts/demo.js");
  const { status, stdout, stderr } = await trust([cwd], { cwd: packageRoot, env: noKeys, entry });

  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/Not green.*Repairing.*Green/s);
  expect(stdout).toMatch(/recorded.*Built: .*develop "/s);
  expect(runGit(cwd, "branch", "--show-current")).toMatch(/^trust\//);
  expect((await trust(["exec", "--", "npm", "test"], { cwd })).status).toBe(0);
});
