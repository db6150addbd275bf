import { memberRef, protocol } from "../terms.ts";
import { noBindings } from "./bindings.ts";
import type { Context } from "./context.ts";
import { evaluate, valueOfMeanings } from "./evaluate.ts";
import { searchExtensions } from "./extensions.ts";
import { instantiate, typeArgumentsAt } from "./generics.ts";
import { lineage } from "./lineage.ts";
import { findBuiltin, findInNamespace, findInPrelude, findSubmodule } from "./names.ts";
import {
  builtIn,
  type Dialect,
  type Instance,
  isPrelude,
  type Meaning,
  unionOf,
  type Value,
} from "./values.ts";

export interface Search {
  name: string;
  /** The value that the search started from, which `self` in the member stands for. */
  receiver: Value;
  dialect: Dialect | undefined;
}

/** What a value's member can mean. Nothing, if that is not known. */
export function findMember(context: Context, value: Value, name: string, dialect?: Dialect): Meaning[] {
  return search(context, value, { name, receiver: value, dialect });
}

export function search(context: Context, value: Value, wanted: Search): Meaning[] {
  return value.kind === "unknown" ? [] : context.step([], () => searchIn(context, value, wanted));
}

function searchIn(context: Context, value: Value, wanted: Search): Meaning[] {
  const { name, dialect } = wanted;

  switch (value.kind) {
    case "instance":
      return searchInstance(context, value, lineage(context, value), wanted);
    case "class":
      return searchClass(context, value, 0, wanted);
    case "classOf":
      return search(context, value.of, { ...wanted, receiver: value.of });
    case "self":
      return search(context, value.of, wanted);
    case "super":
      return searchSuper(context, value.of, wanted);
    case "typeAlias":
      return findMember(context, opened(context, value), name, dialect);
    case "typeParameter":
      return search(context, evaluate(context, value.file, value.term.constraint), wanted);
    case "namespace":
      return findInNamespace(context, value, name);
    case "folder":
      return findSubmodule(context, value.path, value.dialect, name);
    case "union":
      return value.items.flatMap((item) => findMember(context, item, name, dialect));
    case "intersection":
      return firstDeclared(value.items.map((item) => search(context, item, wanted)));
    case "tuple": {
      const item = /^\d+$/.test(name) ? value.items[Number(name)] : undefined;
      return item ? [{ value: item }] : findMember(context, arrayOf(context, value), name);
    }
    case "external":
      return searchExternal(value, wanted);
    default:
      return [{ value: builtIn }];
  }
}

function firstDeclared(options: Meaning[][]): Meaning[] {
  const isNamed = (found: Meaning[]): boolean => found.some(({ file }) => file !== undefined);
  return options.find(isNamed) ?? (options.every((found) => found.length > 0) ? (options[0] ?? []) : []);
}

function searchExternal(value: Value & { kind: "external" }, { name, dialect }: Search): Meaning[] {
  const [root = ""] = value.module.split(".");
  const isStandard = !value.derived && dialect?.language.prelude.modules.includes(root);
  const standard = dialect && isStandard && !/^:?[A-Z]/.test(value.name) ? findInPrelude(dialect, name) : [];
  return standard.length > 0 ? standard : [{ value: { ...value, name } }];
}

export function arrayOf(context: Context, tuple: Value & { kind: "tuple" }): Value {
  const array = valueOfMeanings(context, findBuiltin(tuple.dialect, "Array"));
  return instantiate(context, array, () => unionOf(tuple.items));
}

/** An instance of a generic type whose parameters are still to be inferred. */
export function opened(context: Context, type: Value & { kind: "class" | "typeAlias" }): Value {
  return instantiate(context, type, typeArgumentsAt(context, type.file, type.term.typeParameters));
}

function searchInstance(context: Context, instance: Instance, line: Value[], wanted: Search): Meaning[] {
  const { name } = wanted;
  const others: Meaning[][] = [];

  for (const base of line) {
    const found = base.kind === "instance" ? searchOwn(context, base, wanted) : search(context, base, wanted);
    if (found.some(({ file }) => file !== undefined)) return found;
    if (base.kind !== "instance") others.push(found);
  }

  if (name !== protocol.pointee && name !== protocol.index) {
    const fallback = searchFallbacks(context, instance, wanted);
    if (fallback.length > 0) return fallback;
  }
  return isPrelude(instance.file) ? [{ value: builtIn }] : firstDeclared(others);
}

/** A smart pointer has the members of what it points to, and a table has any member. */
function searchFallbacks(context: Context, instance: Instance, wanted: Search): Meaning[] {
  const { hasPointers, indexesByName } = instance.file.dialect.language;
  const declared = (name: string): Meaning[] =>
    findMember(context, instance, name).filter(({ file }) => file);

  const pointee = hasPointers ? declared(protocol.pointee) : [];
  if (pointee.length > 0) return findMember(context, valueOfMeanings(context, pointee), wanted.name);

  const isList =
    isPrelude(instance.file) && instance.term.kind === "class" && instance.term.name !== "Record";
  const isEntry = /^\d/.test(wanted.name) || (indexesByName && !isList && !wanted.name.startsWith("__"));
  return isEntry ? declared(protocol.index) : [];
}

function searchOwn(context: Context, instance: Instance, wanted: Search): Meaning[] {
  const { file, term } = instance;
  const ref = memberRef(term.members, wanted.name);

  if (ref === undefined) return searchExtensions(context, instance, wanted);
  // In a literal, `this` keeps the meaning that it had where the literal was written.
  return [
    {
      file,
      ref,
      bindings: term.kind === "shape" ? instance.bindings : instance.bindings.withReceiver(wanted.receiver),
    },
  ];
}

/** `skip` leaves out the class itself. */
function searchClass(
  context: Context,
  type: Value & { kind: "class" },
  skip: number,
  wanted: Search,
): Meaning[] {
  const instance = opened(context, type) as Instance;
  const line = lineage(context, instance).slice(skip);
  if (!type.term.statics) return searchInstance(context, instance, line, { ...wanted, receiver: instance });

  for (const base of line) {
    if (base.kind !== "instance") return search(context, base, wanted);

    const ref =
      base.term.kind === "class" && base.term.statics ? memberRef(base.term.statics, wanted.name) : undefined;
    if (ref !== undefined)
      return [{ file: base.file, ref, bindings: base === instance ? noBindings : base.bindings }];
  }
  return wanted.name === "prototype" ? [{ value: instance }] : [];
}

function searchSuper(context: Context, self: Value, wanted: Search): Meaning[] {
  const own = self.kind === "self" ? self.of : self;

  if (own.kind === "class") return searchClass(context, own, 1, wanted);
  if (own.kind !== "instance") return [];

  const found = searchInstance(context, own, lineage(context, own).slice(1), { ...wanted, receiver: self });
  return found.length > 0 || own.term.bases.length > 0 ? found : [{ value: builtIn }];
}
