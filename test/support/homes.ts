import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import type { Attendant } from "../../src/controller/sandbox/context.ts";
import { hubName } from "../../src/controller/sandbox/docker/hub.ts";
import { captureWorkingTree, openSandboxes, openWorkplace } from "../../src/controller/workplace.ts";
import { dockerLines } from "./docker.ts";
import { type Files, folderWith } from "./folders.ts";

/** A TRUST_HOME, and so a hub, for this test alone. The CLI inherits it too. */
export function ownHome(sandbox: object = {}, files: Files = {}) {
  const home = folderWith({ "config.yaml": stringify({ sandbox: { idle: "8s", ...sandbox } }), ...files });
  vi.stubEnv("TRUST_HOME", home);
  onTestFinished(() => void vi.unstubAllEnvs());

  const name = () => hubName(JSON.parse(readFileSync(join(home, "nats-identity.json"), "utf8")));
  const hub = () => dockerLines("ps", "--all", "--quiet", "--no-trunc", `--filter=name=${name()}`)[0];
  return { home, hub };
}

/** The ids of a hub's sandboxes and services, in any state. */
export function containersOf(hub: string) {
  return dockerLines("ps", "--all", "--quiet", "--no-trunc", `--filter=label=trust.hub=${hub}`);
}

/** The controller's own view of a folder, as a long-lived process has it. */
export async function controllerIn(folder: string, confirm?: Attendant["confirm"]) {
  const notices: string[] = [];
  const workplace = await openWorkplace(
    { notice: (text) => notices.push(text), detail: () => {}, confirm },
    folder,
  );
  const capture = () => captureWorkingTree(workplace);
  onTestFinished(() => void workplace.database.close());

  async function sandboxes(keepOneReady = false) {
    const opened = await openSandboxes(workplace, keepOneReady);
    onTestFinished(() => opened.close());
    return opened;
  }
  const lease = async () => (await sandboxes()).lease(await capture());
  const paths = async () => [...(await workplace.store.entries(await capture())).keys()];
  return { ...workplace, workplace, notices, capture, paths, sandboxes, lease };
}
