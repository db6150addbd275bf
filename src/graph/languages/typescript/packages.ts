import { isTestPath } from "../../test-paths.ts";
import type { Layout } from "../language.ts";
import { fileNameOf, folderOf, foldersAbove, joinPath } from "../paths.ts";
import { asObject, type Json, matchPattern, parseManifest, stringsIn } from "./manifests.ts";

interface Package {
  folder: string;
  manifest: Json;
}

const packageSpecifier = /^((?:@[^/]+\/)?[^/]+)(\/.*)?$/;
const buildFolder = /^(?:\.\/)?(?:dist|lib|build|out)\/(?:(?:esm?|cjs|types|src)\/)?/;

/** The packages that the project itself holds. Each method gives paths to try, best first. */
export class Packages {
  private readonly byFolder = new Map<string, Package>();
  private readonly byName = new Map<unknown, Package[]>();

  constructor({ manifests }: Layout) {
    for (const [path, text] of manifests) {
      if (fileNameOf(path) !== "package.json") continue;

      const found = { folder: folderOf(path), manifest: parseManifest(text) };
      const { name } = found.manifest;
      this.byFolder.set(found.folder, found);
      if (!isTestPath(path)) this.byName.set(name, [...(this.byName.get(name) ?? []), found]);
    }
  }

  /** `#name`, by the `imports` of the importer's package. */
  internal(specifier: string, from: string): string[] {
    const own = this.holding(from);
    return own ? withSources(own, matchPattern(asObject(own.manifest.imports), specifier)) : [];
  }

  /** `name` or `name/path`. A name that two packages have means neither, unless one holds the importer. */
  named(specifier: string, from: string): string[] {
    const [, name, subpath = ""] = packageSpecifier.exec(specifier) ?? [];
    const own = this.holding(from);
    const [found, rival] = own && own.manifest.name === name ? [own] : (this.byName.get(name) ?? []);
    return found && !rival ? entryPoints(found, subpath) : [];
  }

  /** A folder that is imported by its path. */
  inFolder(folder: string): string[] {
    const found = this.byFolder.get(folder);
    return found ? entryPoints(found, "") : [];
  }

  private holding(path: string): Package | undefined {
    const folder = foldersAbove(path).find((candidate) => this.byFolder.has(candidate));
    return folder === undefined ? undefined : this.byFolder.get(folder);
  }
}

function entryPoints(found: Package, subpath: string): string[] {
  const { exports, source, module, main, types } = found.manifest;
  const hasSubpaths = Object.keys(asObject(exports)).some((key) => key.startsWith("."));
  const exported = matchPattern(hasSubpaths ? asObject(exports) : { ".": exports }, `.${subpath}`);

  if (subpath !== "") return withSources(found, [...exported, `.${subpath}`, `src${subpath}`]);
  const declared = [...stringsIn(source), ...exported, ...stringsIn([module, main, types])];
  const isDeclaration = (path: string): number =>
    Number(/\.d\.[cm]?ts$/.test(path) && !buildFolder.test(path));
  return withSources(found, [
    ...declared.sort((a, b) => isDeclaration(a) - isDeclaration(b)),
    "src/index",
    "index",
  ]);
}

/** A package names its built files, which are made from those of the same name under `src/`. */
function withSources({ folder }: Package, targets: string[]): string[] {
  return targets
    .flatMap((target) => {
      const source = target.replace(buildFolder, "src/").replace(/(\.d\.[cm]?ts|\.[cm]?js)$/, "");
      return buildFolder.test(target) ? [source, target] : [target];
    })
    .map((target) => joinPath(folder, target));
}
