import type { FactsBuilder } from "../../extract/facts-builder.ts";
import type { Parse } from "../../extract/syntax-tree.ts";

/** The state of reading one Rust file. */
export interface Reader {
  out: FactsBuilder;
  /** For the arguments of macros, which the grammar leaves as tokens. */
  parse: Parse;
  /** The inline modules around what is being read. */
  modules: string[];
  macroDepth: number;
}

/** A field and a method may have one name, so a field's key has a mark. Positions need none. */
export function fieldKey(name: string): string {
  return /^\d/.test(name) ? name : `.${name}`;
}

/** What an `Option` or a `Result` holds, as the prelude names it. */
export const heldValue = "__value";
