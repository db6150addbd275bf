import { parse as parseToml } from "smol-toml";
import { FactsBuilder } from "../../extract/facts-builder.ts";
import { loadGrammar, type Parse } from "../../extract/syntax-tree.ts";
import type { Extraction } from "../../facts.ts";
import type { Language } from "../language.ts";
import { readNamespace } from "./items.ts";
import { rustModules } from "./modules.ts";
import prelude from "./prelude.txt?raw";

export async function loadRust(): Promise<Language> {
  const parse = await loadGrammar(
    "@vscode/tree-sitter-wasm/wasm/tree-sitter-rust.wasm",
    /^((type_|field_)?identifier|token_tree|macro_rule|attribute_item|.*_literal)$/,
  );

  return {
    extract: (path, source) => extract(parse, path, source),
    modules: rustModules,
    ownSpecifier: /^(mod |path |crate$|super$)/,
    checkManifest: (_path, text) => void parseToml(text),
    prelude: { path: "prelude.rs", source: prelude, modules: ["std", "core", "alloc", "anyhow"] },
    inheritance: "nearest",
    starsBindLocally: true,
    hasPointers: true,
  };
}

function extract(parse: Parse, path: string, source: string): Extraction {
  const out = new FactsBuilder(path, source);
  const { root, errorAt } = parse(source);

  // The files of a crate see each other's `impl` blocks. The folder above `src` stands for the crate.
  out.package = `crate ${/^(.*?\/)??(src|tests|examples|benches)\//.exec(path)?.[1] ?? ""}`;

  out.syntaxError(errorAt);
  readNamespace({ out, parse, modules: [], macroDepth: 0 }, root, out.exports, out.module("super"));

  // A path may start with the name of a crate.
  return out.finish((key) => (/^:[a-z]/.test(key) ? out.module(key.slice(1)) : undefined));
}
