import { posix } from "node:path";
import picomatch from "picomatch";
import { places } from "../../protocol/layout.ts";
import type { DependencyPlan, ProjectView } from "../profile.ts";
import { buildScripts, compileScript } from "./build.ts";
import { lockFiles, nodeManager, toolScript } from "./managers.ts";
import { type PackageJson, readPackageJson, reducedPackageJson } from "./package-json.ts";
import { nodeVersion, versionFiles } from "./version.ts";

export const settingsFiles = [
  ".npmrc",
  ".yarnrc",
  ".yarnrc.yml",
  "bunfig.toml",
  "pnpm-workspace.yaml",
  ".pnpmfile.cjs",
];

export async function nodeDependencies(project: ProjectView): Promise<DependencyPlan> {
  const manifestPaths = project.paths.filter((path) => /(^|\/)package\.json$/.test(path));
  const rootFiles = [...lockFiles, ...settingsFiles];
  const texts = await project.texts([...manifestPaths, ...rootFiles, ...versionFiles, ".tool-versions"]);

  const root = readPackageJson(texts.get("package.json"));
  const manager = nodeManager(root.packageManager, texts);
  const manifests = await workspaceMembers(root, texts, manifestPaths);
  const members = new Map(manifests.map((path) => [posix.dirname(path), readPackageJson(texts.get(path))]));
  const reduced = new Map([
    ...manifests.map((path): [string, string] => [path, reducedPackageJson(texts.get(path))]),
    ...(await programStubs(project, members)),
  ]);
  const hasManifest = texts.has("package.json");

  return {
    manager: manager.package ?? manager.name,
    version: nodeVersion(root, texts),
    files: [...new Set([...reduced.keys(), ...rootFiles, ...namedFiles(project, members)])],
    reduced,
    tool: toolScript(manager),
    probe: `echo '{"dependencies":{"is-number":"7.0.0"}}' >package.json; ${manager.install}`,
    fetch: hasManifest ? `${manager.install}\nrm -rf ~/.npm ~/.cache/yarn ~/.cache/pnpm` : undefined,
    compile: hasManifest ? compileScript(manager, texts.get("package-lock.json")) : undefined,
    build: buildScripts(manager, members),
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

/** Local packages' manifests, archives, patches and plugins. */
function namedFiles(project: ProjectView, members: Map<string, PackageJson>): string[] {
  const named = new Set<string>();

  for (const [folder, manifest] of members) {
    for (const [, target = ""] of JSON.stringify(manifest).matchAll(
      /"(?:file:|link:|portal:|(?=\.\.?\/))([^"]+)"/g,
    )) {
      named.add(posix.join(folder, /\.(tgz|tar\.gz)$/.test(target) ? target : `${target}/package.json`));
    }
  }
  return project.paths.filter(
    (path) => named.has(path) || /^(patches|\.yarn\/(patches|plugins))\//.test(path),
  );
}

/** An install links the programs in `bin`, for which it needs only their first lines. */
async function programStubs(
  project: ProjectView,
  members: Map<string, PackageJson>,
): Promise<[string, string][]> {
  const paths = [...members].flatMap(([folder, { bin }]) =>
    bin.map((program) => posix.join(folder, program)),
  );
  return [...(await project.texts(paths))].map(([path, text]) => [
    path,
    `${/^#!.*/.exec(text)?.[0] ?? ""}\n`,
  ]);
}
