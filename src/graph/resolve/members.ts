import { type ExtensionTerm, extensionKey, memberRef, protocol } from "../terms.ts";
import { type Bindings, noBindings } from "./bindings.ts";
import type { Context } from "./context.ts";
import { evaluate, valueOfMeanings } from "./evaluate.ts";
import { infer, inferredBindings, instantiate, substitute, typeArgumentsAt } from "./generics.ts";
import { findBuiltin, findInNamespace, findInPrelude, findShared, findSubmodule } from "./names.ts";
import {
  alternativesOf,
  builtIn,
  type Dialect,
  type Instance,
  isPrelude,
  type Meaning,
  type SourceFile,
  termAt,
  unionOf,
  type Value,
} from "./values.ts";

const longestLineage = 64;

interface Search {
  name: string;
  /** The value that the search started from, which `self` in the member stands for. */
  receiver: Value;
  dialect: Dialect | undefined;
}

/** What a value's member can mean. Nothing, if that is not known. */
export function findMember(context: Context, value: Value, name: string, dialect?: Dialect): Meaning[] {
  return search(context, value, { name, receiver: value, dialect });
}

function search(context: Context, value: Value, wanted: Search): Meaning[] {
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

/** An instance, then all that it inherits from, in the order in which members are sought. */
export function lineage(context: Context, instance: Instance): Value[] {
  if (instance.term.bases.length === 0) return [instance];

  const bases = context.once<Value[]>("bases", instance.term, [], () => inheritedBy(context, instance));
  return [instance, ...bases.map((base) => substitute(base, instance.bindings))];
}

function inheritedBy(context: Context, { file, term }: Instance): Value[] {
  const lines = term.bases
    .flatMap((ref) => partsOf(evaluate(context, file, ref)))
    .map((base) => (base.kind === "instance" ? lineage(context, base) : [base]));

  if (file.dialect.language.inheritance === "nearest") {
    const byDistance = lines.flatMap((line) => line.map((base, distance) => ({ base, distance })));
    return byDistance
      .sort((a, b) => a.distance - b.distance)
      .map(({ base }) => base)
      .slice(0, longestLineage);
  }

  // A base that several lines share comes after all of them, as in Python's resolution order.
  const all = lines.flat();
  const isLast = (base: Value, at: number): boolean =>
    base.kind !== "instance" ||
    all.findLastIndex((other) => "term" in other && other.term === base.term) === at;
  return all.filter(isLast).slice(0, longestLineage);
}

function partsOf(base: Value): Value[] {
  return base.kind === "intersection" ? base.items.flatMap(partsOf) : [base];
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

interface Extension {
  file: SourceFile;
  term: ExtensionTerm;
  target: Value;
}

/** A type's own methods come first, then those of its traits' implementations, then the traits' defaults. */
function searchExtensions(context: Context, instance: Instance, wanted: Search): Meaning[] {
  const extensions = extensionsOf(context, instance);
  if (extensions.length === 0) return [];

  const bindingsIn = ({ target }: Extension): Bindings =>
    inferredBindings((found) => infer(context, target, instance, found)).withReceiver(wanted.receiver);

  const having = extensions.filter(({ term }) => memberRef(term.members, wanted.name) !== undefined);
  const inherent = having.filter(({ term }) => term.trait === undefined);
  const isAmbiguous = inherent.length === 0 && having.length > 1;
  const found = (inherent.length > 0 ? inherent : having).map((extension) => {
    const ref = extension.term.members[wanted.name] as number;
    return { file: extension.file, ref, bindings: bindingsIn(extension), isAmbiguous };
  });
  if (found.length > 0) return found;

  const defaults = extensions.map(({ file, term }) => {
    const trait = term.trait === undefined ? undefined : evaluate(context, file, term.trait);
    return trait?.kind === "instance" && !isPrelude(trait.file) ? search(context, trait, wanted) : [];
  });
  return defaults.find((meanings) => meanings.some(({ file }) => file)) ?? [];
}

function extensionsOf(context: Context, { file, term }: Instance): Extension[] {
  if (term.kind !== "class" || file.facts.package === undefined || isPrelude(file)) return [];

  return context.once("extensions", term, [], () => {
    const isElsewhere = context.file.facts.package !== file.facts.package;
    const packages = isElsewhere ? [file, context.file] : [file];

    return packages
      .flatMap((member) => findShared(context, member, extensionKey(term.name)))
      .flatMap((meaning) => (meaning.file ? extensionsAt(context, meaning.file, meaning.ref) : []))
      .filter(({ target }) =>
        alternativesOf(target).some((one) => one.kind === "instance" && one.term === term),
      );
  });
}

function extensionsAt(context: Context, file: SourceFile, ref: number): Extension[] {
  const term = termAt(file, ref);

  if (term.kind === "union") return term.items.flatMap((item) => extensionsAt(context, file, item));
  return term.kind === "extension" ? [{ file, term, target: evaluate(context, file, term.target) }] : [];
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
