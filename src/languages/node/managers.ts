import { places } from "../../protocol/layout.ts";

export interface NodeManager {
  name: string;
  /** The package that holds the manager, when the image's npm will not do. */
  package?: string;
  /** Runs before it uses the network. */
  setUp?: string;
  install: string;
  add: string;
  developmentFlag: string;
  rebuild: string;
  env?: Record<string, string>;
}

export const lockFiles = [
  ...["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock"],
  ...["bun.lock", "bun.lockb"],
];

/** The manager that `packageManager` names, else the one whose lock file is there, else npm. */
export function nodeManager(declared: string | undefined, locks: Map<string, string>): NodeManager {
  const [, name, version] = /^(npm|pnpm|yarn|bun)@(\d+\.\d+\.\d+(?:-[\w.]+)?)/.exec(declared ?? "") ?? [];
  const uses = (manager: string, ...files: string[]): boolean =>
    name ? name === manager : files.some((file) => locks.has(file));

  if (uses("pnpm", "pnpm-lock.yaml")) return pnpm(version, locks.get("pnpm-lock.yaml"));
  if (uses("bun", "bun.lock", "bun.lockb")) return bun(version);
  if (uses("yarn", "yarn.lock")) return yarn(version, locks.get("yarn.lock"));
  return npm(locks.get("npm-shrinkwrap.json") ?? locks.get("package-lock.json"));
}

// Every manager installs what the lock file says and catches up with an edited manifest, as it does at a desk.

function npm(lock: string | undefined): NodeManager {
  // A lock file without download addresses works behind any mirror, so a new one is written that way.
  const addresses = /"resolved": "http/.test(lock ?? "") ? "" : " --omit-lockfile-registry-resolved";
  return {
    name: "npm",
    install: "npm install --ignore-scripts",
    add: `npm install --ignore-scripts --package-lock-only${addresses}`,
    developmentFlag: "--save-dev",
    rebuild: "npm rebuild",
  };
}

function pnpm(version: string | undefined, lock = ""): NodeManager {
  const majorForLock = { 5: "7", 6: "8" }[Number(/^lockfileVersion: '?(\d+)/m.exec(lock)?.[1])];
  return {
    name: "pnpm",
    package: `pnpm@${version ?? majorForLock ?? "10"}`,
    install: "pnpm install --no-frozen-lockfile --ignore-scripts",
    add: "pnpm add --ignore-scripts --lockfile-only --ignore-workspace-root-check",
    developmentFlag: "--save-dev",
    rebuild: "pnpm rebuild --recursive",
    env: { pnpm_config_verify_deps_before_run: "false" },
  };
}

function yarn(version: string | undefined, lock = ""): NodeManager {
  const isClassic = version ? version.startsWith("1.") : !lock.includes("__metadata:");
  if (isClassic) {
    return {
      name: "yarn",
      package: `yarn@${version ?? "1"}`,
      install: "yarn install --ignore-scripts --ignore-engines --non-interactive",
      add: "yarn add --ignore-scripts --ignore-engines --non-interactive --ignore-workspace-root-check",
      developmentFlag: "--dev",
      rebuild: "npm rebuild",
      env: { YARN_IGNORE_PATH: "1" },
    };
  }
  return {
    name: "yarn",
    package: `@yarnpkg/cli-dist@${version ?? "4"}`,
    setUp: 'export YARN_HTTP_PROXY="$HTTP_PROXY" YARN_HTTPS_PROXY="$HTTPS_PROXY"',
    install: "yarn install --mode=skip-build",
    add: "yarn add --mode=update-lockfile",
    developmentFlag: "--dev",
    rebuild: "yarn rebuild",
    env: { YARN_IGNORE_PATH: "1", YARN_ENABLE_IMMUTABLE_INSTALLS: "false", YARN_ENABLE_TELEMETRY: "0" },
  };
}

function bun(version: string | undefined): NodeManager {
  return {
    name: "bun",
    package: `bun@${version ?? "1"}`,
    install: "bun install --ignore-scripts",
    add: "bun add --ignore-scripts --lockfile-only",
    developmentFlag: "--dev",
    rebuild: "npm rebuild",
  };
}

/** Installs a manager from its makers' package, outside the workspace so that the project's .npmrc has no say. */
export function toolScript(manager: NodeManager): string {
  if (!manager.package) return "";
  return `(cd /tmp && npm install --global --prefix ${places.environment} ${manager.package})\n${manager.setUp ?? ""}`;
}
