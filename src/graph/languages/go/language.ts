import { FactsBuilder } from "../../extract/facts-builder.ts";
import { loadGrammar, type Parse } from "../../extract/syntax-tree.ts";
import type { Extraction } from "../../facts.ts";
import type { Language } from "../language.ts";
import { folderOf } from "../paths.ts";
import { readDeclaration } from "./declarations.ts";
import { goModules } from "./modules.ts";
import prelude from "./prelude.txt?raw";

export async function loadGo(): Promise<Language> {
  const parse = await loadGrammar(
    "@vscode/tree-sitter-wasm/wasm/tree-sitter-go.wasm",
    /identifier$|(int|string)_literal$/,
  );

  return {
    extract: (path, source) => extract(parse, path, source),
    modules: goModules,
    ownSpecifier: /^\./,
    prelude: {
      path: "prelude.go",
      source: prelude,
      modules: ["sync", "sync/atomic", "iter", "slices", "maps"],
    },
    inheritance: "nearest",
    starsBindLocally: true,
    sharesNames: true,
    callingTypeConverts: true,
  };
}

function extract(parse: Parse, path: string, source: string): Extraction {
  const out = new FactsBuilder(path, source);
  const { root, errorAt } = parse(source);

  // A folder may hold its package's external tests too, which see it only by importing it.
  const isExternalTest = root.child("package_clause")?.text.endsWith("_test");
  out.package = isExternalTest ? `${folderOf(path)}/_test` : folderOf(path);

  out.syntaxError(errorAt);
  for (const node of root.children) readDeclaration(out, node);
  return out.finish();
}
