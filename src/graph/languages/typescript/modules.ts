import type { Layout, ModuleResolver } from "../language.ts";
import { folderOf, joinPath } from "../paths.ts";
import { Packages } from "./packages.ts";
import { Tsconfigs } from "./tsconfig.ts";

const typed = [".ts", ".tsx", ".mts", ".cts"];
const extensions = [...typed, ".js", ".jsx", ".mjs", ".cjs", ".d.ts"];

/** Finds modules as TypeScript and Node do, among the project's own files. */
export function scriptModules(layout: Layout): ModuleResolver {
  const packages = new Packages(layout);
  const tsconfigs = new Tsconfigs(layout, packages);
  const existing = (stem: string, endings: string[]): string | undefined => {
    const ending = endings.find((candidate) => layout.sources.has(stem + candidate));
    return ending === undefined ? undefined : stem + ending;
  };

  /** `a.js` means `a.ts` where that exists. */
  function asFile(path: string): string | undefined {
    const compiled = /\.([cm]?)jsx?$/.exec(path);
    if (!compiled) return existing(path, ["", ...extensions]);

    const [ending, flavour] = compiled;
    return existing(path.slice(0, -ending.length), [
      `.${flavour}ts`,
      ".tsx",
      ending,
      ".jsx",
      `.d.${flavour}ts`,
    ]);
  }

  const asIndex = (path: string): string | undefined => existing(joinPath(path, "index"), extensions);
  const first = (paths: string[]): string | undefined => {
    for (const path of paths) {
      const found = asFile(path) ?? asIndex(path);
      if (found) return found;
    }
    return undefined;
  };

  return {
    resolve(specifier, from) {
      if (/^\.\.?(\/|$)/.test(specifier)) {
        const path = joinPath(folderOf(from), specifier);
        const file = /(^|\/)\.{0,2}$/.test(specifier) ? undefined : asFile(path);
        return file ?? first(packages.inFolder(path)) ?? asIndex(path);
      }
      if (specifier.startsWith("node:")) return undefined;

      const mapped = first(tsconfigs.candidates(specifier, from));
      if (mapped) return mapped;
      return first(
        specifier.startsWith("#") ? packages.internal(specifier, from) : packages.named(specifier, from),
      );
    },
  };
}
