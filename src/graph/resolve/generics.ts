import type { Ref, Term } from "../terms.ts";
import { Bindings, noBindings, receiverKey } from "./bindings.ts";
import { signaturesOf } from "./calls.ts";
import type { Context } from "./context.ts";
import { evaluate } from "./evaluate.ts";
import { lineage } from "./lineage.ts";
import { arrayOf } from "./members.ts";
import {
  alternativesOf,
  type Instance,
  intersectionOf,
  isNothing,
  type SourceFile,
  unionOf,
  unknown,
  type Value,
} from "./values.ts";

const deepestInference = 4;
// A chain of builder calls adds to its bindings with every call. This keeps a lookup within the stack.
const deepestBindings = 400;

/** The type argument at a position, if one is given. */
export type TypeArguments = (position: number) => Value | undefined;

export const noTypeArguments: TypeArguments = () => undefined;

export function typeArgumentsAt(
  context: Context,
  file: SourceFile,
  typeArgs: Ref[] | undefined,
): TypeArguments {
  if (!typeArgs) return noTypeArguments;

  return (position) => {
    const ref = typeArgs[position];
    return ref === undefined ? undefined : evaluate(context, file, ref);
  };
}

/** Puts what type parameters and the receiver stand for into a value. */
export function substitute(value: Value, bindings: Bindings): Value {
  if (bindings === noBindings || !isOpen(value)) return value;

  switch (value.kind) {
    case "typeParameter":
      return bindings.get(value.term) ?? value;
    case "self":
      return bindings.get(receiverKey) ?? { kind: "self", of: substitute(value.of, bindings) };
    case "classOf":
      return classOf(substitute(value.of, bindings));
    case "union":
      return unionOf(value.items.map((item) => substitute(item, bindings)));
    case "intersection":
      return intersectionOf(value.items.map((item) => substitute(item, bindings)));
    case "tuple":
      return { ...value, items: value.items.map((item) => substitute(item, bindings)) };
    case "instance":
    case "function":
      return { ...value, bindings: compose(value.bindings, bindings) };
    default:
      return value;
  }
}

/** Whether a value may hold a type parameter or a receiver. */
export function isOpen(value: Value): boolean {
  switch (value.kind) {
    case "typeParameter":
    case "self":
    case "classOf":
    case "function":
    case "tuple":
      return true;
    case "union":
    case "intersection":
      return value.items.some(isOpen);
    case "instance":
      return value.term.kind === "shape" || value.bindings !== noBindings;
    default:
      return false;
  }
}

function compose(inner: Bindings, outer: Bindings): Bindings {
  if (inner === noBindings) return outer;

  const depth = Math.max(inner.depth, outer.depth) + 1;
  if (depth > deepestBindings) return noBindings;

  return new Bindings((parameter) => {
    const value = inner.get(parameter);
    if (value === undefined) return outer.get(parameter);
    return parameter === receiverKey ? value : substitute(value, outer);
  }, depth);
}

/** A value of a type, with these type arguments. */
export function instantiate(context: Context, type: Value, typeArgs = noTypeArguments): Value {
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
      return intersectionOf(type.items.map((item) => instantiate(context, item, typeArgs)));
    case "external":
      return typeArgs === noTypeArguments ? type : { ...type, derived: true };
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
  given: TypeArguments,
  inferred: Bindings = noBindings,
): Bindings {
  if (parameters.length === 0) return inferred;

  const bindings: Bindings = new Bindings((wanted) => {
    for (const [position, ref] of parameters.entries()) {
      const parameter = evaluate(context, file, ref);
      if (parameter.kind !== "typeParameter" || parameter.term !== wanted) continue;

      const { fallback, constraint } = parameter.term;
      const otherwise = (): Value =>
        substitute(evaluate(context, parameter.file, fallback ?? constraint), bindings);
      return context.step(unknown, () => given(position) ?? inferred.get(wanted) ?? otherwise());
    }
    return inferred.get(wanted);
  });
  return bindings;
}

/** Bindings that `inferAll` finds, when the first of them is asked for. */
export function inferredBindings(inferAll: (found: Map<Term, Value>) => void): Bindings {
  let found: Map<Term, Value> | undefined;

  return new Bindings((parameter) => {
    if (!found && parameter !== receiverKey) {
      found = new Map();
      inferAll(found);
    }
    return found?.get(parameter);
  });
}

/** Finds what the type parameters in a `pattern` must be for it to describe the `actual` value. */
export function infer(
  context: Context,
  pattern: Value,
  actual: Value,
  found: Map<Term, Value>,
  depth = 0,
): void {
  if (actual.kind === "unknown" || depth > deepestInference) return;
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
      inferPart(pattern.of, instantiate(context, actual));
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
    if (signature) inferPart(returnOf(context, signature), instantiate(context, actual));
    return;
  }
  if (pattern.bindings === noBindings || pattern.term.kind !== "class") return;

  const value =
    actual.kind === "self" ? actual.of : actual.kind === "tuple" ? arrayOf(context, actual) : actual;
  const related = value.kind === "instance" ? lineage(context, value) : [];
  const match = related.find(
    (base): base is Instance => base.kind === "instance" && base.term === pattern.term,
  );
  if (!match) return;

  for (const ref of pattern.term.typeParameters) {
    const parameter = evaluate(context, pattern.file, ref);
    const part = substitute(parameter, pattern.bindings);
    if (isOpen(part)) inferPart(part, substitute(parameter, match.bindings));
  }
}

export function returnOf(context: Context, { file, term, bindings }: Value & { kind: "function" }): Value {
  return substitute(evaluate(context, file, term.returns), bindings);
}
