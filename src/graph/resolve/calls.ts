import { type CallTerm, protocol, type Term } from "../terms.ts";
import type { Bindings } from "./bindings.ts";
import type { Context } from "./context.ts";
import { declaredMember, evaluate } from "./evaluate.ts";
import {
  bindParameters,
  infer,
  inferredBindings,
  instantiate,
  isOpen,
  noTypeArguments,
  returnOf,
  substitute,
  type TypeArguments,
  typeArgumentsAt,
} from "./generics.ts";
import { lineage } from "./lineage.ts";
import { choose } from "./overloads.ts";
import {
  alternativesOf,
  type FunctionValue,
  type SourceFile,
  termAt,
  unionOf,
  unknown,
  type Value,
} from "./values.ts";

export interface Call {
  file: SourceFile;
  term: CallTerm;
}

/** The signatures through which a value can be called, or with `constructs`, be given to `new`. */
export function signaturesOf(context: Context, value: Value, constructs: boolean): FunctionValue[] {
  const within = (inner: Value | undefined, isNew = constructs): FunctionValue[] =>
    inner ? context.step([], () => signaturesOf(context, inner, isNew)) : [];

  switch (value.kind) {
    case "function":
      return constructs ? [] : [value];
    case "union":
    case "intersection":
      return value.items.flatMap((item) => within(item));
    case "self":
      return within(value.of);
    case "typeParameter":
      return within(evaluate(context, value.file, value.term.constraint));
    case "namespace":
      return within(declaredMember(context, value, protocol.wholeModule));
    case "instance": {
      const own = declaredMember(context, value, constructs ? protocol.construct : protocol.call);
      // A named function type has its signature as a base.
      return within(own ?? lineage(context, value).find(({ kind }) => kind === "function"), false);
    }
    default:
      return [];
  }
}

export function resultOf(context: Context, file: SourceFile, term: CallTerm): Value {
  const callee = evaluate(context, file, term.callee);
  return unionOf(alternativesOf(callee).map((one) => resultOfCalling(context, one, { file, term })));
}

function resultOfCalling(context: Context, callee: Value, call: Call): Value {
  const constructs = call.term.constructs === true;

  if (callee.kind === "unknown") return unknown;
  if (callee.kind === "external") return callee.derived ? callee : { ...callee, derived: true };
  if (callee.kind === "classOf") return callee.of;
  if (callee.kind === "class") return construct(context, callee, call);
  if (callee.kind === "typeAlias") return instantiate(context, callee);

  if (callee.kind === "namespace") {
    const whole = declaredMember(context, callee, protocol.wholeModule);
    return whole ? context.step(unknown, () => resultOfCalling(context, whole, call)) : unknown;
  }

  const signature = choose(context, signaturesOf(context, callee, constructs), call);
  if (signature) return substitute(returnOf(context, signature), bindCall(context, signature, call));

  const merged =
    callee.kind === "intersection" ? callee.items.find(({ kind }) => kind === "class") : undefined;
  if (merged) return resultOfCalling(context, merged, call);
  return (constructs && declaredMember(context, callee, "prototype")) || unknown;
}

function construct(context: Context, type: Value & { kind: "class" }, call: Call): Value {
  const { file, term } = type;
  const given = typeArguments(context, call);
  if (term.typeParameters.length === 0 || call.term.typeArgs) return instantiate(context, type, given);

  const signature = choose(context, constructorsOf(context, type), call);
  const inferred = signature && bindCall(context, signature, call);
  return {
    kind: "instance",
    file,
    term,
    bindings: bindParameters(context, file, term.typeParameters, given, inferred),
  };
}

function constructorsOf(context: Context, type: Value): FunctionValue[] {
  return signaturesOf(context, declaredMember(context, type, protocol.construct) ?? unknown, false);
}

function typeArguments(context: Context, { file, term }: Call): TypeArguments {
  return typeArgumentsAt(context, file, term.typeArgs);
}

export function parameterAt(
  context: Context,
  { file, term, bindings }: FunctionValue,
  position: number,
): Value {
  const ref = term.parameters[position] ?? (term.variadic ? term.parameters.at(-1) : undefined);
  return ref === undefined ? unknown : substitute(evaluate(context, file, ref), bindings);
}

/** What a signature's type parameters are in a call. `except` is an argument whose own type is being sought. */
function bindCall(
  context: Context,
  signature: FunctionValue,
  call: Call,
  except = Number.POSITIVE_INFINITY,
): Bindings {
  const inferred = inferredBindings((found) => {
    for (const [position, argument] of call.term.args.entries()) {
      const isLiteral = /^(function|shape|tuple)$/.test(termAt(call.file, argument).kind);
      if (position === except || (position > except && isLiteral)) continue;

      const parameter = parameterAt(context, signature, position);
      if (isOpen(parameter)) infer(context, parameter, evaluate(context, call.file, argument), found);
    }
  });

  return bindParameters(
    context,
    signature.file,
    signature.term.typeParameters,
    typeArguments(context, call),
    inferred,
  );
}

/** The type that a call asks for at a position. */
export function expectedArgument(
  context: Context,
  file: SourceFile,
  { call: ref, position }: Term & { kind: "expected" },
): Value {
  const term = termAt(file, ref);
  if (term.kind !== "call") return unknown;

  const call = { file, term };
  const callee = evaluate(context, file, term.callee);
  const isClass = callee.kind === "class" || callee.kind === "super";
  const signatures = isClass
    ? constructorsOf(context, classCalled(context, callee))
    : signaturesOf(context, callee, term.constructs === true);
  const signature = choose(context, signatures, call);
  if (!signature) return callee.kind === "external" ? { ...callee, derived: true } : unknown;

  const bindings = bindCall(context, signature, call, position);
  const ofClass = callee.kind === "class" ? callee.term.typeParameters : [];
  const all = bindParameters(
    context,
    "file" in callee ? callee.file : file,
    ofClass,
    typeArguments(context, call),
    bindings,
  );
  return substitute(parameterAt(context, signature, position), all);
}

/** `super(…)` calls the base class. */
export function classCalled(context: Context, callee: Value): Value {
  if (callee.kind !== "super") return callee;

  const own = callee.of.kind === "self" ? callee.of.of : callee.of;
  const base = own.kind === "instance" ? lineage(context, own)[1] : undefined;
  return base?.kind === "instance" && base.term.kind === "class"
    ? { ...base, kind: "class", term: base.term }
    : (base ?? unknown);
}

/** The type of a parameter of a callback that has this type. */
export function parameterType(context: Context, callback: Value, position: number): Value {
  if (callback.kind === "external") return callback;

  const signatures = signaturesOf(context, callback, false);
  return unionOf(signatures.map((signature) => parameterAt(context, signature, position)));
}

/** A value that a type guard has accepted. */
export function narrowed(context: Context, value: Value, guard: Value): Value {
  const signature = signaturesOf(context, guard, false).find(({ term }) => term.guard !== undefined);
  if (signature?.term.guard === undefined) return value;

  const bindings = bindParameters(context, signature.file, signature.term.typeParameters, noTypeArguments);
  const proven = substitute(evaluate(context, signature.file, signature.term.guard), bindings);
  const isProven = (one: Value): boolean =>
    one.kind === "instance" &&
    lineage(context, one).some((base) =>
      alternativesOf(proven).some((type) => "term" in type && "term" in base && type.term === base.term),
    );

  const kept = alternativesOf(value).filter(isProven);
  if (kept.length > 0) return unionOf(kept);
  return value.kind === "union" ? proven : { kind: "intersection", items: [proven, value] };
}
