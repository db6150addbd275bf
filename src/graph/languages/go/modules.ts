import type { Layout, ModuleResolver } from "../language.ts";
import { fileNameOf, folderOf, foldersAbove, joinPath } from "../paths.ts";

/** Finds packages by the project's go.mod files. One file of a package stands for all of it. */
export function goModules({ sources, manifests }: Layout): ModuleResolver {
  const modules = [...manifests]
    .filter(([path]) => fileNameOf(path) === "go.mod")
    .map(([path, text]) => ({
      folder: folderOf(path),
      name: /^\s*module\s+"?([^\s"]+)/m.exec(text)?.[1] ?? "",
    }))
    .sort((a, b) => b.name.length - a.name.length || b.folder.length - a.folder.length);
  const leading = leadingFiles(sources);

  return {
    resolve(specifier, from) {
      const owners = modules.filter(({ name }) => specifier === name || specifier.startsWith(`${name}/`));
      const above = foldersAbove(from);
      const namesakes = owners.filter(({ name }) => name === owners[0]?.name);
      const owner = namesakes.find(({ folder }) => above.includes(folder)) ?? namesakes.at(-1);

      if (owner) return leading.get(joinPath(owner.folder, specifier.slice(owner.name.length)));
      return above.map((folder) => leading.get(joinPath(folder, "vendor", specifier))).find(Boolean);
    },
  };
}

/** By folder: the file named after it, or else its first, leaving out tests. */
function leadingFiles(sources: ReadonlySet<string>): Map<string, string> {
  const leading = new Map<string, string>();
  const files = [...sources].filter((path) => path.endsWith(".go") && !path.endsWith("_test.go")).sort();

  for (const path of files) {
    const folder = folderOf(path);
    if (!leading.has(folder) || fileNameOf(path) === `${fileNameOf(folder)}.go`) leading.set(folder, path);
  }
  return leading;
}
