import type { Members, Ref, Term } from "./terms.ts";

export type SymbolKind =
  | "module"
  | "namespace"
  | "class"
  | "struct"
  | "enum"
  | "variant"
  | "interface"
  | "type"
  | "function"
  | "component"
  | "method"
  | "constructor"
  | "property"
  | "variable"
  | "test"
  | "route";

export interface SymbolFact {
  /** Unique in its file, and unchanged by edits elsewhere in it. The file's own symbol has the empty key. */
  key: string;
  /** `Class.method` for a member, and otherwise the bare name. */
  name: string;
  shortName: string;
  kind: SymbolKind;
  /** Where the name stands. */
  line: number;
  column: number;
  endLine: number;
  signature: string;
  doc: string;
  exported: boolean;
  /** Whether this is test code, in a test file or inline. */
  test: boolean;
}

export type SiteKind =
  "calls" | "references" | "imports" | "extends" | "implements" | "overrides" | "initialized_by";

/** The line and column of a name, and the offsets of the source text around it. */
export interface Evidence {
  line: number;
  column: number;
  start: number;
  end: number;
}

/** A place in the source that becomes an edge if its term can be resolved. */
export interface Site extends Evidence {
  kind: SiteKind;
  term: Ref;
  /** The position in `symbolKeys` of the symbol that holds the site. */
  from: number;
}

/** All that resolution needs of a file. It depends on that file's path and text alone. */
export interface Facts {
  terms: Term[];
  sites: Site[];
  symbolKeys: string[];
  specifiers: string[];
  /** Declarations that the rest of the package sees without an import: Go's names, Rust's `impl` blocks. */
  shared: Members;
  /** The group of files that share declarations. */
  package?: string;
}

export interface Extraction {
  symbols: SymbolFact[];
  facts: Facts;
  /** Why the facts are incomplete. */
  problem?: string;
}

export const moduleKey = "";
