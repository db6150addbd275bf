import { cached } from "../../cached.ts";
import { isTestPath } from "../../test-paths.ts";
import type { Layout, ModuleResolver } from "../language.ts";
import { fileNameOf, folderOf, foldersAbove, joinPath } from "../paths.ts";

/** Stands for the nearest conftest.py above a file. */
export const conftestSpecifier = "pytest:conftest";

/** Finds modules as Python does, with the project's likely import roots as its path. */
export function pythonModules({ sources, manifests }: Layout): ModuleResolver {
  const folders = new Set([...sources].filter((path) => /\.pyi?$/.test(path)).flatMap(foldersAbove));
  const projects = [...manifests.keys(), ...sources].filter(isProjectFile).map(folderOf).sort();
  const rootsByFolder = new Map<string, string[]>();

  const initOf = (folder: string): string | undefined =>
    ["__init__.py", "__init__.pyi"].map((name) => joinPath(folder, name)).find((path) => sources.has(path));
  const asFile = (path: string): string | undefined =>
    initOf(path) ?? [`${path}.py`, `${path}.pyi`].find((file) => sources.has(file));
  const asFolder = (path: string): string | undefined => (folders.has(path) ? `${path}/` : undefined);

  /** Inside a package, a folder is one even with no `__init__.py`. pytest puts a folder of tests on the path. */
  function isPackage(folder: string): boolean {
    if (initOf(folder)) return true;
    return folderOf(folder) !== "" && !isTestPath(`${folder}/`) && isPackage(folderOf(folder));
  }

  /** The folders above a file that are no packages, then those of the repository's other projects. */
  function rootsFor(from: string): string[] {
    const above = foldersAbove(from).filter((folder) => folder === "" || !isPackage(folder));
    const own = above.flatMap((folder) => [folder, joinPath(folder, "src")]);
    return [...new Set([...own, ...projects.flatMap((folder) => [joinPath(folder, "src"), folder])])];
  }

  function absolute(specifier: string, from: string): string | undefined {
    const path = specifier.replaceAll(".", "/");
    const roots = cached(rootsByFolder, folderOf(from), () =>
      rootsFor(from).filter((root) => folders.has(root)),
    );
    const candidates = roots.map((root) => (root === "" ? path : `${root}/${path}`));

    // A script named like the library that it imports does not mean itself.
    const file = candidates
      .map(asFile)
      .find((found) => found !== undefined && (found !== from || initOf(folderOf(from))));
    return file ?? candidates.map(asFolder).find(Boolean);
  }

  return {
    resolve(specifier, from) {
      if (specifier === conftestSpecifier) {
        const candidates = foldersAbove(from).map((folder) => joinPath(folder, "conftest.py"));
        return candidates.find((path) => path !== from && sources.has(path));
      }

      const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
      if (dots === 0) return absolute(specifier, from);

      const path = joinPath(
        folderOf(from),
        "../".repeat(dots - 1),
        specifier.slice(dots).replaceAll(".", "/"),
      );
      return (dots === specifier.length ? initOf(path) : asFile(path)) ?? asFolder(path);
    },

    submodule(module, name) {
      if (!module.endsWith("/") && !fileNameOf(module).startsWith("__init__.")) return undefined;

      const path = joinPath(folderOf(module), name);
      return asFile(path) ?? asFolder(path);
    },
  };
}

function isProjectFile(path: string): boolean {
  return /^(pyproject\.toml|setup\.(py|cfg))$/.test(fileNameOf(path));
}
