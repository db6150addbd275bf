import { type ParserOptions, parseSync, rawTransferSupported } from "oxc-parser";
import { FactsBuilder } from "../../extract/facts-builder.ts";
import type { Extraction } from "../../facts.ts";
import type { Language } from "../language.ts";
import { exportAll } from "./declarations.ts";
import { parseManifest } from "./manifests.ts";
import { scriptModules } from "./modules.ts";
import prelude from "./prelude.txt?raw";
import { Reader } from "./reader.ts";
import { readStatements } from "./statements.ts";

export const typescript: Language = {
  extract,
  modules: scriptModules,
  ownSpecifier: /^(\.|#|@\/|~\/)/,
  checkManifest: (_path, text) => void parseManifest(text),
  prelude: { path: "prelude.d.ts", source: prelude, modules: [] },
  inheritance: "nearest",
  indexesByName: true,
};

function extract(path: string, source: string): Extraction {
  if (nestsTooDeeply(source)) throw new RangeError("Brackets are nested too deeply.");

  const out = new FactsBuilder(path, source);
  const reader = new Reader(out);
  const { program, errors } = parseSync(path, source, optionsFor(reader));

  readStatements(reader, program.body);
  if (reader.isAmbient) exportAll(reader);

  // oxc gives a whole tree despite small faults, and an empty one when it cannot go on.
  const fatal = program.body.length === 0 ? errors[0] : undefined;
  if (fatal) out.syntaxError(fatal.labels[0]?.start ?? 0);
  return out.finish();
}

function optionsFor({ isJavaScript }: Reader): ParserOptions {
  return {
    lang: isJavaScript ? "jsx" : undefined,
    sourceType: "unambiguous",
    astType: "ts",
    preserveParens: false,
    rawTransfer: rawTransferSupported(),
  };
}

const deepestBrackets = 1000;

/** oxc has no limit of its own, and ends the process when it runs out of stack. */
function nestsTooDeeply(source: string): boolean {
  let depth = 0;

  for (let at = 0; at < source.length && depth <= deepestBrackets; at++) {
    const code = source.charCodeAt(at);
    if (code === 0x28 || code === 0x5b || code === 0x7b) depth++;
    else if ((code === 0x29 || code === 0x5d || code === 0x7d) && depth > 0) depth--;
  }
  return depth > deepestBrackets;
}
