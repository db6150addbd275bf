import { join } from "node:path";
import { digest } from "../../host/digest.ts";
import { UsageError } from "../../host/errors.ts";
import { trustHome } from "../../host/home.ts";
import type { Project } from "../../host/project.ts";
import { readTextFile } from "../../host/text-file.ts";
import type { Facts } from "../store/facts.ts";
import { isTree, type Tree, takeRequests, userOnlyKeys, valueAt } from "./rights.ts";
import { type Settings, settingsSchema } from "./settings.ts";

export const projectConfigPath = ".trust/config.yaml";

export interface Policy {
  settings: Settings;
  /** The rights that the project's file asks for, by key. */
  requests: Tree;
  /** False when there are requests that the user has not approved. Those are left out of `settings`. */
  approved: boolean;
}

export function userConfigPath(): string {
  return join(trustHome(), "config.yaml");
}

/** The user's configuration with the project's on top. */
export async function loadPolicy(project: Project, facts: Facts): Promise<Policy> {
  const user = await readConfig(userConfigPath(), userConfigPath(), []);
  const asked = await readConfig(join(project.root, projectConfigPath), projectConfigPath, userOnlyKeys);

  const withoutRights = structuredClone(asked);
  const requests = takeRequests((withoutRights.sandbox ?? {}) as Tree);
  const approved =
    Object.keys(requests).length === 0 || facts.get("approval", project.root) === digest(requests);

  const settings = settingsSchema.parse(merge(user, approved ? asked : withoutRights));
  return { settings: withinBudgetOf(user, settings), requests, approved };
}

/** Grants what the project asks for now. Any later change to its requests needs a new approval. */
export function approve(project: Project, policy: Policy, facts: Facts): void {
  facts.set("approval", project.root, digest(policy.requests));
}

export function describeRequests({ requests }: Pick<Policy, "requests">): string {
  return Object.entries(requests)
    .map(([key, value]) => `  ${key}: ${JSON.stringify(value)}`)
    .join("\n");
}

async function readConfig(path: string, name: string, forbiddenKeys: string[]): Promise<Tree> {
  const text = readTextFile(path, name);
  if (text === undefined) return {};

  const { YamlFile } = await import("./yaml-file.ts");
  const file = new YamlFile(name, text, ["env", "command", "user", "setup"]);
  file.parse(settingsSchema);

  for (const key of forbiddenKeys) {
    const keyPath = ["sandbox", ...key.split(".")];
    if (valueAt(file.value, keyPath) === undefined) continue;
    throw new UsageError(
      `${file.locate(keyPath)}: only the user can set this.`,
      `Move it to ${userConfigPath()}.`,
    );
  }
  return file.value as Tree;
}

const additiveKeys = new Set(["allow", "include", "allow_protected", "packages"]);

function merge(under: Tree, over: Tree): Tree {
  const merged = { ...under };

  for (const [key, value] of Object.entries(over)) {
    if (value === undefined) continue;

    const existing = under[key];
    if (isTree(existing) && isTree(value)) merged[key] = merge(existing, value);
    else merged[key] = additiveKeys.has(key) && existing ? [existing, value].flat() : value;
  }
  return merged;
}

/** A project may lower the time and tokens that the user allows a run, but not raise them. */
function withinBudgetOf(user: Tree, settings: Settings): Settings {
  for (const key of ["max_time", "max_tokens"] as const) {
    if (valueAt(user, ["pipeline", key]) === undefined) continue;

    const ceiling = settingsSchema.parse(user).pipeline[key] ?? 0;
    settings.pipeline[key] = Math.min(settings.pipeline[key] ?? ceiling, ceiling);
  }
  return settings;
}
