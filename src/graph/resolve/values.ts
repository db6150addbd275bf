import type { Facts } from "../facts.ts";
import type { Language, ModuleResolver } from "../languages/language.ts";
import type { ClassTerm, FunctionTerm, NamespaceTerm, Ref, Term } from "../terms.ts";

import type { Bindings } from "./bindings.ts";

/** A language with what is known of it in one project. */
export interface Dialect {
  language: Language;
  modules: ModuleResolver;
  prelude: SourceFile;
}

export interface SourceFile {
  path: string;
  facts: Facts;
  dialect: Dialect;
}

export type ShapeTerm = Term & { kind: "shape" };

interface Written<T extends Term> {
  file: SourceFile;
  term: T;
  bindings: Bindings;
}

export type Instance = { kind: "instance" } & Written<ClassTerm | ShapeTerm>;
export type FunctionValue = { kind: "function" } & Written<FunctionTerm>;

/** What is known of a value without running anything. */
export type Value =
  | Instance
  | FunctionValue
  | ({ kind: "class" } & Written<ClassTerm>)
  | ({ kind: "typeAlias" } & Written<Term & { kind: "typeAlias" }>)
  | { kind: "unknown" }
  | { kind: "primitive"; name: "string" | "scalar" | "nothing" }
  /** From outside the project. Once `derived` by a call, it may be the project's own value coming back. */
  | { kind: "external"; module: string; name: string; derived: boolean }
  | { kind: "namespace"; file: SourceFile; term: NamespaceTerm }
  /** A Python package with no file of its own. */
  | { kind: "folder"; path: string; dialect: Dialect }
  | { kind: "typeParameter"; file: SourceFile; term: Term & { kind: "typeParameter" } }
  | { kind: "self" | "super" | "classOf"; of: Value }
  | { kind: "union" | "intersection"; items: Value[] }
  | { kind: "tuple"; items: Value[]; dialect: Dialect };

/** One thing that a name can mean: a term with the bindings it was reached under, or only a value. */
export type Meaning =
  | { file: SourceFile; ref: Ref; bindings: Bindings; isAmbiguous?: boolean }
  | { file?: undefined; value: Value };

export const unknown: Value = { kind: "unknown" };
export const nothing: Value = { kind: "primitive", name: "nothing" };
export const builtIn: Value = { kind: "external", module: "", name: "", derived: false };

const widestUnion = 24;
const widestIntersection = 100;

export function unionOf(values: Value[]): Value {
  if (values.length === 1) return values[0] as Value;

  const items: Value[] = [];
  for (const value of values) {
    if (value.kind !== "union") addAlternative(items, value);
    else for (const item of value.items) addAlternative(items, item);
    if (items.length > widestUnion) return unknown;
  }
  return items.length > 1 ? { kind: "union", items } : (items[0] ?? (values.length > 0 ? nothing : unknown));
}

export function intersectionOf(values: Value[]): Value {
  const items = values.flatMap((value) => (value.kind === "intersection" ? value.items : value));
  return { kind: "intersection", items: items.slice(0, widestIntersection) };
}

function addAlternative(items: Value[], value: Value): void {
  if (isNothing(value)) return;

  for (const item of items) if (isSame(item, value)) return;
  items.push(value);
}

export function isNothing(value: Value): boolean {
  return value.kind === "primitive" && value.name === "nothing";
}

export function alternativesOf(value: Value): Value[] {
  return value.kind === "union" ? value.items : [value];
}

/** Instances of one class count as the same, since they have the same members. */
function isSame(a: Value, b: Value): boolean {
  if (a.kind !== b.kind) return false;
  if (a.kind === "external") return true;
  if (a.kind === "primitive" && b.kind === "primitive") return a.name === b.name;
  if (!("term" in a && "term" in b) || a.term !== b.term) return a === b;

  return a.kind !== "instance" || b.kind !== "instance" || !isPrelude(a.file) || a.bindings === b.bindings;
}

export function isPrelude(file: SourceFile): boolean {
  return file === file.dialect.prelude;
}

export function termAt(file: SourceFile, ref: Ref): Term {
  return file.facts.terms[ref] as Term;
}
