import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { entryPoint } from "./cli.ts";
import { dockerLines } from "./docker.ts";

const environments = () =>
  dockerLines("images", "--format={{.Repository}}:{{.Tag}}", "localhost/trust-environment");

/** Gives the tests a TRUST_HOME of their own, builds the images, and afterwards removes the environments they made. */
export default function setup() {
  const home = mkdtempSync(join(tmpdir(), "trust-test-home-"));
  writeFileSync(join(home, "config.yaml"), "sandbox:\n  idle: 30s\n");
  process.env.TRUST_HOME = home;
  // Its reaper is an image that an air-gapped machine cannot pull, and the tests stop what they start.
  process.env.TESTCONTAINERS_RYUK_DISABLED = "true";

  execFileSync(process.execPath, [entryPoint, "images", "build"], {
    cwd: home,
    stdio: ["ignore", "ignore", "inherit"],
  });
  const before = new Set(environments());

  return () => {
    const made = environments().filter((name) => !before.has(name));
    if (made.length > 0) dockerLines("rmi", "--force", ...made);
    rmSync(home, { recursive: true, force: true });
  };
}
