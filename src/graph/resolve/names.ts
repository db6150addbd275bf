import {
  fallbackKey,
  memberRef,
  type NamespaceTerm,
  protocol,
  type Ref,
  refs,
  type Term,
  typeKey,
} from "../terms.ts";
import { noBindings } from "./bindings.ts";
import type { Context } from "./context.ts";
import { evaluate } from "./evaluate.ts";
import { findMember } from "./members.ts";
import { nameKey, sharedKey, starsKey } from "./read-keys.ts";
import {
  alternativesOf,
  builtIn,
  type Dialect,
  isPrelude,
  type Meaning,
  type SourceFile,
  termAt,
  unknown,
  type Value,
} from "./values.ts";

export type Namespace = Value & { kind: "namespace" };

function meaningAt(file: SourceFile, ref: Ref | undefined): Meaning[] {
  return ref === undefined ? [] : [{ file, ref, bindings: noBindings }];
}

export function importedModule(context: Context, file: SourceFile, specifier: string): Value {
  const path = context.codebase.moduleFor(file, specifier);
  if (path !== undefined) return moduleAt(context, path, file.dialect);

  return file.dialect.language.ownSpecifier.test(specifier)
    ? unknown
    : { kind: "external", module: specifier, name: "", derived: false };
}

function moduleAt(context: Context, path: string, dialect: Dialect): Value {
  if (path.endsWith("/")) return { kind: "folder", path, dialect };

  const file = context.codebase.file(path);
  return file ? { kind: "namespace", file, term: termAt(file, refs.module) as NamespaceTerm } : unknown;
}

/** What a name means that no scope of its file binds. */
export function findGlobal(context: Context, file: SourceFile, term: Term & { kind: "global" }): Meaning[] {
  const { name, within, otherwise } = term;
  const namespace: Namespace = { kind: "namespace", file, term: termAt(file, within) as NamespaceTerm };

  const own = file.dialect.language.starsBindLocally ? findDeclared(context, namespace, name, new Set()) : [];
  if (own.length > 0) return own;

  const standard = findInPrelude(file.dialect, name);
  if (standard.length > 0) return standard;
  return otherwise === undefined
    ? [{ value: { kind: "external", module: "", name, derived: false } }]
    : meaningAt(file, otherwise);
}

export function findInPrelude({ prelude }: Dialect, name: string): Meaning[] {
  const { names } = termAt(prelude, refs.module) as NamespaceTerm;
  return meaningAt(prelude, memberRef(names, name) ?? memberRef(prelude.facts.shared, name));
}

export function findBuiltin(dialect: Dialect, name: string): Meaning[] {
  const found = [...findInPrelude(dialect, typeKey(name)), ...findInPrelude(dialect, name)];
  return found.length > 0 ? found.slice(0, 1) : [{ value: builtIn }];
}

/** What a module offers under a name. */
export function findInNamespace(context: Context, namespace: Namespace, name: string): Meaning[] {
  const declared = findDeclared(context, namespace, name, new Set());
  if (declared.length > 0 || name === protocol.wholeModule) return declared;

  const { file, term } = namespace;
  const submodule = findSubmodule(context, file.path, file.dialect, name);
  if (submodule.length > 0) return submodule;

  const whole = findDeclared(context, namespace, protocol.wholeModule, new Set());
  if (name === "default") return whole.length > 0 ? whole : [{ value: namespace }];
  if (name === typeKey("default")) return whole;
  if (whole[0]?.file) return findMember(context, evaluate(context, whole[0].file, whole[0].ref), name);

  const outside = term.stars
    .map((star) => evaluate(context, file, star))
    .find(({ kind }) => kind === "external");
  return outside ? findMember(context, outside, name) : [];
}

export function findSubmodule(context: Context, module: string, dialect: Dialect, name: string): Meaning[] {
  context.reads.add(nameKey(module, name));
  const path = dialect.modules.submodule?.(module, name);
  return path === undefined ? [] : [{ value: moduleAt(context, path, dialect) }];
}

function findDeclared(context: Context, namespace: Namespace, name: string, seen: Set<Term>): Meaning[] {
  const { file, term } = namespace;
  if (seen.has(term)) return [];
  seen.add(term);

  context.reads.add(nameKey(file.path, name));
  const ref = memberRef(term.names, name);
  if (ref !== undefined && !importsItself(context, namespace, ref, name)) return meaningAt(file, ref);

  const shared = file.dialect.language.sharesNames ? findInPackage(context, file, name) : [];
  if (shared.length > 0 || name === "default" || name === typeKey("default")) return shared;

  context.reads.add(starsKey(file.path));
  for (const star of term.stars) {
    const found = alternativesOf(evaluate(context, file, star)).flatMap((source) => {
      if (source.kind === "namespace") return findDeclared(context, source, name, seen);
      // Rust can import all the variants of an enum.
      return source.kind === "class" ? meaningAt(source.file, memberRef(source.term.members, name)) : [];
    });
    if (found.length > 0) return found;
  }
  return [];
}

/** `from . import name` in a package's own file means the submodule. */
function importsItself(context: Context, { file, term }: Namespace, ref: Ref, name: string): boolean {
  const declaration = termAt(file, ref);
  const value = declaration.kind === "declaration" ? termAt(file, declaration.value) : undefined;
  if (value?.kind !== "member" || value.name !== name || termAt(file, value.object).kind !== "module")
    return false;

  const source = evaluate(context, file, value.object);
  return source.kind === "namespace" && source.term === term;
}

function findInPackage(context: Context, member: SourceFile, name: string): Meaning[] {
  const found = findShared(context, member, name);
  return found.length > 0 ? found : findShared(context, member, fallbackKey(name));
}

/** The declarations that the files of a package share under a key. */
export function findShared(context: Context, member: SourceFile, key: string): Meaning[] {
  const packageName = member.facts.package;
  if (packageName === undefined || isPrelude(member)) return [];

  context.reads.add(sharedKey(packageName, key));
  return context.codebase
    .sharing(packageName, key)
    .flatMap((file) => meaningAt(file, memberRef(file.facts.shared, key)));
}
