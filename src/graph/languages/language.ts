import type { Extraction } from "../facts.ts";

/** The indexed files, as a module resolver sees them. */
export interface Layout {
  sources: ReadonlySet<string>;
  /** The text of the files that say how modules are found, by path. */
  manifests: ReadonlyMap<string, string>;
}

export interface ModuleResolver {
  /** The path of the project's file that a specifier means, or of a folder with a final `/`. */
  resolve(specifier: string, from: string): string | undefined;
  /** A module that is a member of another by its place alone. */
  submodule?(module: string, name: string): string | undefined;
}

/** What the graph needs of a language. */
export interface Language {
  extract(path: string, source: string): Extraction;
  modules(layout: Layout): ModuleResolver;
  /** Specifiers that can only mean a file of the project. Any other that is not found is a dependency. */
  ownSpecifier: RegExp;
  /** Throws if a manifest cannot be understood. */
  checkManifest?(path: string, text: string): void;
  /** The language's own containers, declared in the language itself, and the modules that offer them. */
  prelude: { path: string; source: string; modules: string[] };
  /** Whether a missing member is sought in the nearest base first, or along each line of bases in turn. */
  inheritance: "nearest" | "linear";
  /** Whether importing all of a module binds its names in the importer, and does not only re-export them. */
  starsBindLocally?: boolean;
  /** Whether the files of a package see each other's top-level names. */
  sharesNames?: boolean;
  /** Whether a value may pass the members that it lacks on to its `__pointee`. */
  hasPointers?: boolean;
  /** Whether `table.name` is the same as `table["name"]`. */
  indexesByName?: boolean;
  /** Whether `Type(x)` is a conversion and not a call. */
  callingTypeConverts?: boolean;
}
