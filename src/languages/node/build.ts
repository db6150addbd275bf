import { posix } from "node:path";
import { shellWords } from "../shell.ts";
import type { NodeManager } from "./managers.ts";
import { dependenciesOf, type PackageJson, packagesWithInstallScripts } from "./package-json.ts";

// With Node's own headers at hand, node-gyp compiles native packages without the network.
const localHeaders =
  'export npm_config_nodedir="$(dirname "$(dirname "$(readlink -f "$(command -v node)")")")"';

// In a package manager's order. preinstall guards an install, which is over by the time of the build.
const lifecycle = ["install", "postinstall", "prepare"];

/** Runs the dependencies' install scripts. */
export function compileScript(manager: NodeManager, lock = ""): string | undefined {
  if (manager.name !== "npm" || !lock.includes('"packages"')) return `${localHeaders}\n${manager.rebuild}`;

  const names = packagesWithInstallScripts(lock);
  if (names.length === 0) return undefined;

  // One at a time, so that a script that wants the network does not stop the others.
  const each = `for name in ${shellWords(...names)}; do npm rebuild -- "$name" || failed=1; done`;
  return `${localHeaders}\n${each}; [ -z "$failed" ]`;
}

/** The project's own part of an install. `members` holds the workspace's manifests by folder, with the root's last. */
export function buildScripts(manager: NodeManager, members: Map<string, PackageJson>): string[] {
  const run = manager.name === "npm" ? "npm run --ignore-scripts" : `${manager.name} run`;

  const scripts = inDependencyOrder(members).flatMap(([folder, { scripts }]) =>
    lifecycle
      .filter((name) => scripts[name])
      .map((name) => `${localHeaders}\ncd ${shellWords(`./${folder}`)} && ${run} ${name}`),
  );
  return [
    ...[...members].flatMap(([folder, manifest]) => copiesOfLocalFolders(folder, manifest)),
    ...scripts,
  ];
}

function inDependencyOrder(members: Map<string, PackageJson>): [string, PackageJson][] {
  const byName = new Map([...members].map((member) => [member[1].name, member]));
  const seen = new Set<string>();

  function withNeeds(member: [string, PackageJson] | undefined): [string, PackageJson][] {
    if (!member || seen.has(member[0])) return [];

    seen.add(member[0]);
    return [...Object.keys(dependenciesOf(member[1])).flatMap((name) => withNeeds(byName.get(name))), member];
  }
  return [...members].flatMap(withNeeds);
}

/** yarn and pnpm install a `file:` folder by copying it, and a fetch had only its manifest to copy. */
function copiesOfLocalFolders(folder: string, manifest: PackageJson): string[] {
  return Object.entries(dependenciesOf(manifest)).flatMap(([name, range]) => {
    const target = /^(?:file:|(?=\.\.?\/))(.+)(?<!\.tgz|\.tar\.gz)$/.exec(range)?.[1];
    if (!target) return [];

    const source = shellWords(`./${posix.join(folder, target)}/.`);
    const copies = shellWords(...new Set([folder, "."].map((parent) => `./${parent}/node_modules/${name}`)));
    return [
      `for copy in ${copies}; do [ ! -d "$copy" ] || [ "$copy" -ef ${source} ] || cp -R ${source} "$copy/"; done`,
    ];
  });
}
