import type { Extraction, Facts, SymbolFact } from "../facts.ts";
import { type LanguageId, loadLanguage } from "../languages/table.ts";
import { FactsBuilder } from "./facts-builder.ts";

export interface ExtractJob {
  path: string;
  language: LanguageId;
  text: string;
}

/** An extraction, in the form that crosses threads and is stored. */
export interface Extracted {
  path: string;
  symbols: SymbolFact[];
  json: string;
  package: string | undefined;
  sharedKeys: string[];
  problem: string | undefined;
  /** Left out by a worker, since parsing the JSON is faster than cloning. */
  facts?: Facts | undefined;
}

export async function extractFile({ path, language: id, text }: ExtractJob): Promise<Extracted> {
  const language = await loadLanguage(id);
  let extraction: Extraction;

  try {
    extraction = language.extract(path, text);
  } catch (error) {
    if (!(error instanceof RangeError)) throw new Error(`Reading ${path} failed: ${error}`, { cause: error });
    extraction = { ...new FactsBuilder(path, text).finish(), problem: "nested too deeply to read" };
  }

  const { symbols, facts, problem } = extraction;
  const sharedKeys = Object.keys(facts.shared);
  return { path, symbols, json: JSON.stringify(facts), package: facts.package, sharedKeys, problem, facts };
}
