import { FactsBuilder } from "../../extract/facts-builder.ts";
import { loadGrammar, type Parse } from "../../extract/syntax-tree.ts";
import type { Extraction } from "../../facts.ts";
import type { Language } from "../language.ts";
import { fixturePrefix } from "./functions.ts";
import { conftestSpecifier, pythonModules } from "./modules.ts";
import prelude from "./prelude.txt?raw";
import { Reader } from "./reader.ts";
import { readBlock } from "./statements.ts";

export async function loadPython(): Promise<Language> {
  const parse = await loadGrammar(
    "@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm",
    /^(identifier|integer|string_.*)$/,
  );

  return {
    extract: (path, source) => extract(parse, path, source),
    modules: pythonModules,
    ownSpecifier: /^(\.|pytest:)/,
    prelude: { path: "prelude.py", source: prelude, modules: ["typing", "typing_extensions", "collections"] },
    inheritance: "linear",
    starsBindLocally: true,
  };
}

function extract(parse: Parse, path: string, source: string): Extraction {
  const out = new FactsBuilder(path, source);
  const { root, errorAt } = parse(source);

  out.syntaxError(errorAt);
  readBlock(new Reader(out), root);

  for (const [name, declaration] of out.fileScope.names) out.exports.names[name] = declaration;
  if (path.endsWith("conftest.py")) out.exports.stars.push(out.module(conftestSpecifier));

  return out.finish((name) =>
    name.startsWith(fixturePrefix) ? out.member(out.module(conftestSpecifier), name) : undefined,
  );
}
