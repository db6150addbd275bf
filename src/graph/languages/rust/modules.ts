import { parse } from "smol-toml";
import type { Layout, ModuleResolver } from "../language.ts";
import { fileNameOf, folderOf, foldersAbove, joinPath } from "../paths.ts";

interface Target {
  name?: string;
  path?: string;
}

interface Manifest extends Partial<Record<"bin" | "test" | "example" | "bench", Target[]>> {
  package?: { name?: string };
  lib?: Target;
}

const conventionalRoot = /(^|\/)((lib|main|build)\.rs|(src\/bin|tests|examples|benches)\/[^/]+\.rs)$/;

/** Finds modules by Cargo's and Rust's rules for where files go. */
export function rustModules({ sources, manifests }: Layout): ModuleResolver {
  const { libraries, declaredRoots } = readCrates(manifests);
  const existing = (paths: string[]): string | undefined => paths.find((path) => sources.has(path));
  const moduleAt = (path: string): string | undefined => existing([`${path}.rs`, joinPath(path, "mod.rs")]);

  function rootIn(folder: string): string | undefined {
    const conventional = ["lib.rs", "main.rs"].map((name) => joinPath(folder, name));
    return existing([...conventional, ...declaredRoots.filter((path) => folderOf(path) === folder)]);
  }

  function isRoot(path: string): boolean {
    if (declaredRoots.includes(path)) return true;
    if (!conventionalRoot.test(path) || fileNameOf(path) === "mod.rs") return false;

    // `src/a/tests/b.rs` and `src/a/build.rs` are ordinary modules.
    const folder = folderOf(path);
    return /^(lib|main)\.rs$/.test(fileNameOf(path)) || (!rootIn(folder) && !moduleAt(folder));
  }

  /** The folder that holds a module's children. */
  function childFolder(path: string): string {
    return isRoot(path) || fileNameOf(path) === "mod.rs" ? folderOf(path) : path.slice(0, -".rs".length);
  }

  return {
    resolve(specifier, from) {
      const [kind, name = ""] = specifier.split(" ");

      if (kind === "mod") return moduleAt(joinPath(childFolder(from), name));
      if (kind === "path") return existing([joinPath(folderOf(from), name)]);
      if (kind === "crate") return isRoot(from) ? from : foldersAbove(from).map(rootIn).find(Boolean);
      if (kind !== "super") return existing(libraries.get(specifier) ?? []);

      const folder = folderOf(childFolder(from));
      return isRoot(from) ? undefined : (rootIn(folder) ?? moduleAt(folder));
    },
  };
}

function readCrates(manifests: Layout["manifests"]): {
  libraries: Map<string, string[]>;
  declaredRoots: string[];
} {
  const libraries = new Map<string, string[]>();
  const declaredRoots: string[] = [];

  for (const [path, text] of manifests) {
    if (fileNameOf(path) !== "Cargo.toml") continue;

    const { package: crate, lib, bin, test, example, bench }: Manifest = parse(text);
    const inCrate = (file: string): string => joinPath(folderOf(path), String(file));
    const name = String(lib?.name ?? crate?.name).replaceAll("-", "_");

    // A name that two crates have means neither.
    libraries.set(name, libraries.has(name) ? [] : [inCrate(lib?.path ?? "src/lib.rs")]);
    for (const target of [lib, bin, test, example, bench].flat()) {
      if (target?.path) declaredRoots.push(inCrate(target.path));
    }
  }
  return { libraries, declaredRoots };
}
