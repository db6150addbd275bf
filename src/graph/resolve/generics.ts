import type { Ref, Term } from "../terms.ts";
import { signaturesOf } from "./calls.ts";
import type { Context } from "./context.ts";
import { evaluate } from "./evaluate.ts";
import { arrayOf, lineage } from "./members.ts";
import {
  alternativesOf,
  type Bindings,
  type Instance,
  noBindings,
  receiverKey,
  type SourceFile,
  unionOf,
  unknown,
  type Value,
} from "./values.ts";

// Builder chains nest their type arguments without end. Below this depth they no longer decide a call.
const deepestArgument = 4;

/** Puts what type parameters and the receiver stand for into a value. */
export function substitute(value: Value, bindings: Bindings, depth = 0): Value {
  if (bindings.size === 0) return value;

  switch (value.kind) {
    case "typeParameter":
      return bindings.get(value.term) ?? value;
    case "self":
      return bindings.get(receiverKey) ?? { kind: "self", of: substitute(value.of, bindings, depth) };
    case "classOf":
      return classOf(substitute(value.of, bindings, depth));
    case "union":
      return unionOf(value.items.map((item) => substitute(item, bindings, depth)));
    case "intersection":
    case "tuple":
      if (depth > deepestArgument) return value;
      return { ...value, items: value.items.map((item) => substitute(item, bindings, depth + 1)) };
    case "instance":
    case "function":
    case "class":
      return depth > deepestArgument ? value : rebind(value, bindings, depth);
    default:
      return value;
  }
}

/** A class names its type parameters. A function or a literal may use any that are in scope. */
function rebind<T extends Value & { bindings: Bindings; term: Term }>(
  value: T,
  outer: Bindings,
  depth: number,
): T {
  const isClosed = value.term.kind === "class";
  if (value.bindings.size === 0) return isClosed ? value : { ...value, bindings: outer };

  const bindings = new Map(isClosed ? noBindings : outer);
  for (const [parameter, argument] of value.bindings) {
    bindings.set(parameter, parameter === receiverKey ? argument : substitute(argument, outer, depth + 1));
  }
  return { ...value, bindings };
}

/** A value of a type, with these type arguments. */
export function instantiate(context: Context, type: Value, typeArgs: Value[]): Value {
  switch (type.kind) {
    case "class": {
      const bindings = bindParameters(context, type.file, type.term.typeParameters, typeArgs);
      return { kind: "instance", file: type.file, term: type.term, bindings };
    }
    case "typeAlias": {
      const bindings = bindParameters(context, type.file, type.term.typeParameters, typeArgs);
      return substitute(evaluate(context, type.file, type.term.value), bindings);
    }
    case "classOf":
      return type.of;
    case "union":
      return unionOf(type.items.map((item) => instantiate(context, item, typeArgs)));
    case "intersection":
      return { kind: "intersection", items: type.items.map((item) => instantiate(context, item, typeArgs)) };
    case "external":
      return typeArgs.length > 0 ? { ...type, derived: true } : type;
    case "instance":
      return constructedBy(context, type);
    default:
      return type;
  }
}

/** A base class may be a value whose type only says what it constructs, as a mixin's is. */
function constructedBy(context: Context, type: Instance): Value {
  const [signature] = type.term.kind === "shape" ? signaturesOf(context, type, true) : [];
  return signature
    ? substitute(evaluate(context, signature.file, signature.term.returns), signature.bindings)
    : type;
}

export function classOf(value: Value): Value {
  if (value.kind === "union") return unionOf(value.items.map(classOf));
  if (value.kind === "self" || value.kind === "typeParameter") return { kind: "classOf", of: value };
  if (value.kind !== "instance" || value.term.kind !== "class") return unknown;

  return { kind: "class", file: value.file, term: value.term, bindings: noBindings };
}

/** Pairs type parameters with arguments. One with no argument gets its default or its constraint. */
export function bindParameters(
  context: Context,
  file: SourceFile,
  parameters: Ref[],
  given: (Value | undefined)[],
  inferred: Bindings = noBindings,
): Bindings {
  if (parameters.length === 0) return inferred;

  const bindings = new Map(inferred);
  for (const [position, ref] of parameters.entries()) {
    const parameter = evaluate(context, file, ref);
    if (parameter.kind !== "typeParameter") continue;

    const { term } = parameter;
    const otherwise = (): Value =>
      substitute(evaluate(context, parameter.file, term.fallback ?? term.constraint), bindings);
    bindings.set(term, given[position] ?? inferred.get(term) ?? otherwise());
  }
  return bindings;
}

/** Finds what the type parameters in a `pattern` must be for it to describe the `actual` value. */
export function infer(
  context: Context,
  pattern: Value,
  actual: Value,
  found: Map<Term, Value>,
  depth = 0,
): void {
  if (actual.kind === "unknown" || depth > deepestArgument) return;
  const inferPart = (part: Value, from: Value): void => infer(context, part, from, found, depth + 1);

  switch (pattern.kind) {
    case "typeParameter":
      if (!found.has(pattern.term) && !isNothing(actual)) found.set(pattern.term, actual);
      break;
    case "union":
    case "intersection":
      // In `T | Promise<T>` the bare parameter fits anything, so it is tried last.
      for (const item of pattern.items) if (item.kind !== "typeParameter") inferPart(item, actual);
      for (const item of pattern.items) if (item.kind === "typeParameter") inferPart(item, actual);
      break;
    case "classOf":
      inferPart(pattern.of, instantiate(context, actual, []));
      break;
    case "tuple":
      if (actual.kind === "tuple")
        pattern.items.forEach((item, at) => void inferPart(item, actual.items[at] ?? unknown));
      break;
    case "function": {
      const [signature] = signaturesOf(context, actual, false);
      if (signature) inferPart(returnOf(context, pattern), returnOf(context, signature));
      break;
    }
    case "instance":
      for (const one of alternativesOf(actual)) inferFromInstance(context, pattern, one, inferPart);
      break;
  }
}

function inferFromInstance(
  context: Context,
  pattern: Instance,
  actual: Value,
  inferPart: (part: Value, from: Value) => void,
): void {
  if (actual.kind === "class") {
    const [signature] = signaturesOf(context, pattern, true);
    if (signature) inferPart(returnOf(context, signature), instantiate(context, actual, []));
    return;
  }
  if (pattern.bindings.size === 0 || pattern.term.kind !== "class") return;

  const value =
    actual.kind === "self" ? actual.of : actual.kind === "tuple" ? arrayOf(context, actual) : actual;
  const related = value.kind === "instance" ? lineage(context, value) : [];
  const match = related.find(
    (base): base is Instance => base.kind === "instance" && base.term === pattern.term,
  );
  for (const [parameter, part] of pattern.bindings)
    inferPart(part, match?.bindings.get(parameter) ?? unknown);
}

export function returnOf(context: Context, { file, term, bindings }: Value & { kind: "function" }): Value {
  return substitute(evaluate(context, file, term.returns), bindings);
}

function isNothing(value: Value): boolean {
  return value.kind === "primitive" && value.name === "nothing";
}
