import { join, relative, sep } from "node:path";
import { Project, ts } from "ts-morph";
import type { ModuleResolver } from "../languages/language.ts";

/**
 * Type-checks the indexed texts. No tsconfig.json is handed to TypeScript, so nothing that one names
 * is loaded: the graph's own resolver finds the project's modules, and only dependencies' type
 * declarations are read from disk.
 */
export function createProgram(root: string, texts: Map<string, string>, modules: ModuleResolver): ts.Program {
  const compilerOptions: ts.CompilerOptions = {
    allowJs: true,
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    experimentalDecorators: true,
    jsx: ts.JsxEmit.Preserve,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    types: [],
  };
  const cache = ts.createModuleResolutionCache(root, (name) => name, compilerOptions);

  const project = new Project({
    compilerOptions,
    resolutionHost: (host) => ({
      resolveModuleNames: (specifiers, importer) =>
        specifiers.map((specifier) => {
          const from = projectPath(root, importer);
          const own = texts.has(from) ? modules.resolve(specifier, from) : undefined;

          if (own) return { resolvedFileName: diskPath(root, own) };
          return ts.resolveModuleName(specifier, importer, compilerOptions, host, cache).resolvedModule;
        }),
    }),
  });

  for (const [path, text] of texts) project.createSourceFile(diskPath(root, path), text, { overwrite: true });
  return project.getProgram().compilerObject;
}

export function diskPath(root: string, path: string): string {
  return join(root, path).replaceAll(sep, "/");
}

export function projectPath(root: string, file: string): string {
  return relative(root, file).replaceAll(sep, "/");
}
