import type { Ref, Term } from "../terms.ts";
import { noBindings } from "./bindings.ts";
import { expectedArgument, narrowed, parameterType, resultOf } from "./calls.ts";
import type { Context } from "./context.ts";
import { classOf, instantiate, substitute, typeArgumentsAt } from "./generics.ts";
import { findMember } from "./members.ts";
import { findBuiltin, findGlobal, importedModule } from "./names.ts";
import {
  alternativesOf,
  type Meaning,
  type SourceFile,
  termAt,
  unionOf,
  unknown,
  type Value,
} from "./values.ts";

const string: Value = { kind: "primitive", name: "string" };

/** The value of a term. Type parameters in it stay as they are, for the caller to substitute. */
export function evaluate(context: Context, file: SourceFile, ref: Ref): Value {
  const term = termAt(file, ref);

  if (term.kind === "unknown") return unknown;
  if (term.kind === "primitive") return term;
  if (term.kind === "text") return string;
  return context.valueOnce(term, unknown, () => compute(context, file, term));
}

function compute(context: Context, file: SourceFile, term: Term): Value {
  const valueAt = (ref: Ref): Value => evaluate(context, file, ref);

  switch (term.kind) {
    case "declaration":
      return valueAt(term.value);
    case "member":
    case "global":
      return valueOfMeanings(context, meaningsOf(context, file, term));
    case "call":
      return resultOf(context, file, term);
    case "instance":
      return instantiate(context, valueAt(term.type), typeArgumentsAt(context, file, term.typeArgs));
    case "builtin":
      return valueOfMeanings(context, findBuiltin(file.dialect, term.name));
    case "module":
      return importedModule(context, file, term.specifier);
    case "namespace":
      return { kind: "namespace", file, term };
    case "function":
      return { kind: "function", file, term, bindings: noBindings };
    case "class":
      return { kind: "class", file, term, bindings: noBindings };
    case "typeAlias":
      return { kind: "typeAlias", file, term, bindings: noBindings };
    case "shape":
      return { kind: "instance", file, term, bindings: noBindings };
    case "typeParameter":
      return { kind: "typeParameter", file, term };
    case "self":
    case "super":
      return { kind: term.kind, of: valueAt(term.of) };
    case "classOf":
      return classOf(valueAt(term.value));
    case "union":
      return unionOf(term.items.map(valueAt));
    case "intersection":
      return { kind: "intersection", items: term.items.map(valueAt) };
    case "tuple":
      return { kind: "tuple", items: term.items.map(valueAt), dialect: file.dialect };
    case "unwrap":
      return unwrap(context, valueAt(term.value), term.name);
    case "expected":
      return expectedArgument(context, file, term);
    case "parameterOf":
      return parameterType(context, valueAt(term.callee), term.position);
    case "narrowed":
      return narrowed(context, valueAt(term.value), valueAt(term.guard));
    default:
      return unknown;
  }
}

export function meaningsOf(
  context: Context,
  file: SourceFile,
  term: Term & { kind: "member" | "global" },
): Meaning[] {
  return context.once("meanings", term, [], () => {
    if (term.kind === "global") return findGlobal(context, file, term);

    const object = evaluate(context, file, term.object);
    return findMember(context, object, term.name, file.dialect);
  });
}

export function valueOfMeanings(context: Context, meanings: Meaning[]): Value {
  const values = meanings.map((meaning) =>
    meaning.file ? substitute(evaluate(context, meaning.file, meaning.ref), meaning.bindings) : meaning.value,
  );
  return unionOf(values);
}

/** The value of a member that the project or its prelude declares. */
export function declaredMember(context: Context, value: Value, name: string): Value | undefined {
  const found = findMember(context, value, name).filter((meaning) => meaning.file || value.kind === "tuple");
  return found.length > 0 ? valueOfMeanings(context, found) : undefined;
}

function unwrap(context: Context, value: Value, name: string): Value {
  return unionOf(
    alternativesOf(value).map(
      (one) => (one.kind === "instance" && declaredMember(context, one, name)) || one,
    ),
  );
}
