import { posix } from "node:path";
import picomatch from "picomatch";
import { places } from "../../protocol/layout.ts";
import type { DependencyPlan, ProjectView } from "../profile.ts";
import { shellWords } from "../shell.ts";
import { lockFiles, type NodeManager, nodeManager, toolScript } from "./managers.ts";
import {
  installScripts,
  type PackageJson,
  packagesWithInstallScripts,
  readPackageJson,
  reducedPackageJson,
} from "./package-json.ts";
import { nodeVersion, versionFiles } from "./version.ts";

export const settingsFiles = [
  ".npmrc",
  ".yarnrc",
  ".yarnrc.yml",
  "bunfig.toml",
  "pnpm-workspace.yaml",
  ".pnpmfile.cjs",
];

// With Node's own headers at hand, node-gyp compiles native packages without the network.
const localHeaders =
  'export npm_config_nodedir="$(dirname "$(dirname "$(readlink -f "$(command -v node)")")")"';

export async function nodeDependencies(project: ProjectView): Promise<DependencyPlan> {
  const manifestPaths = project.paths.filter((path) => /(^|\/)package\.json$/.test(path));
  const rootFiles = [...lockFiles, ...settingsFiles];
  const texts = await project.texts([...manifestPaths, ...rootFiles, ...versionFiles, ".tool-versions"]);

  const root = readPackageJson(texts.get("package.json"));
  const manager = nodeManager(root.packageManager, texts);
  const members = await workspaceMembers(root, texts, manifestPaths);
  const own = [...members, ...rootFiles].filter((path) => texts.has(path));
  const hasManifest = texts.has("package.json");

  return {
    manager: manager.package ?? manager.name,
    version: nodeVersion(root, texts),
    files: [...new Set([...own, ...namedFiles(project, own, texts)])],
    reduced: new Map(members.map((path) => [path, reducedPackageJson(texts.get(path))])),
    tool: toolScript(manager),
    probe: `echo '{"dependencies":{"is-number":"7.0.0"}}' >package.json; ${manager.install}`,
    fetch: hasManifest ? `${manager.install}\nrm -rf ~/.npm ~/.cache/yarn ~/.cache/pnpm` : undefined,
    compile: hasManifest ? compileScript(manager, texts.get("package-lock.json")) : undefined,
    build: buildScript(manager, members, texts),
    add: { runtime: `${manager.add} "$@"`, development: `${manager.add} ${manager.developmentFlag} "$@"` },
    env: {
      npm_config_update_notifier: "false",
      npm_config_fund: "false",
      npm_config_audit: "false",
      npm_config_fetch_retry_mintimeout: "1000",
      npm_config_fetch_retry_maxtimeout: "10000",
      ...manager.env,
    },
    path: [`${places.workspace}/node_modules/.bin`, `${places.environment}/bin`],
  };
}

/** The manifests of the workspace's packages, with the root's last. */
async function workspaceMembers(
  root: PackageJson,
  texts: Map<string, string>,
  manifests: string[],
): Promise<string[]> {
  const patterns = [...root.workspaces, ...(await pnpmPatterns(texts.get("pnpm-workspace.yaml")))];
  const asManifest = (pattern: string): string => posix.join(pattern.replace(/^!/, ""), "package.json");
  const isMember = picomatch(patterns.filter((pattern) => !pattern.startsWith("!")).map(asManifest), {
    ignore: patterns.filter((pattern) => pattern.startsWith("!")).map(asManifest),
  });
  return [...manifests.filter((path) => path !== "package.json" && isMember(path)), "package.json"];
}

async function pnpmPatterns(text: string | undefined): Promise<string[]> {
  if (text === undefined) return [];

  const { parseDocument } = (await import("yaml")).default;
  const packages: unknown = parseDocument(text).toJS()?.packages;
  return Array.isArray(packages) ? packages.map(String) : [];
}

/** Local packages, archives, patches, plugins and the programs in `bin`, which an install links. */
function namedFiles(project: ProjectView, own: string[], texts: Map<string, string>): string[] {
  const named = new Set<string>();

  for (const path of own.filter((candidate) => !lockFiles.includes(candidate))) {
    const text = texts.get(path) ?? "";
    const local = [...text.matchAll(/"(?:file:|link:|portal:|(?=\.\.?\/))([^"]+)"/g)].map(
      ([, target = ""]) => target,
    );
    const bin: unknown = path.endsWith("package.json") ? readPackageJson(text).bin : undefined;
    const programs = typeof bin === "string" ? [bin] : Object.values(bin ?? {}).map(String);
    const beside = (target: string): string => posix.join(posix.dirname(path), target);

    for (const target of local) named.add(beside(`${target}/package.json`));
    for (const target of [...programs, ...local.filter((file) => /\.(tgz|tar\.gz)$/.test(file))])
      named.add(beside(target));
  }
  return project.paths.filter(
    (path) => named.has(path) || /^(patches|\.yarn\/(patches|plugins))\//.test(path),
  );
}

function compileScript(manager: NodeManager, lock = ""): string | undefined {
  if (manager.name !== "npm" || !lock.includes('"packages"')) return `${localHeaders}\n${manager.rebuild}`;

  const names = packagesWithInstallScripts(lock);
  if (names.length === 0) return undefined;

  // One at a time, so that a script that wants the network does not stop the others.
  const each = `for name in ${shellWords(...names)}; do npm rebuild -- "$name" || failed=1; done`;
  return `${localHeaders}\n${each}; [ -z "$failed" ]`;
}

function buildScript(
  manager: NodeManager,
  members: string[],
  texts: Map<string, string>,
): string | undefined {
  const steps = members.flatMap((path) => {
    const { scripts } = readPackageJson(texts.get(path));
    const folder = shellWords(`./${posix.dirname(path)}`);
    const run = manager.name === "npm" ? "npm run --ignore-scripts" : `${manager.name} run`;

    // preinstall guards an install, which is over by now.
    return installScripts
      .slice(1)
      .flatMap((name) => (scripts[name] ? [`(cd ${folder} && ${run} ${name})`] : []));
  });
  return steps.length > 0 ? [localHeaders, ...steps].join("\n") : undefined;
}
