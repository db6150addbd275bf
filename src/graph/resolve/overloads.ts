import { protocol, type Ref } from "../terms.ts";
import { type Call, parameterAt, signaturesOf } from "./calls.ts";
import type { Context } from "./context.ts";
import { declaredMember, evaluate } from "./evaluate.ts";
import { type FunctionValue, isNothing, type SourceFile, termAt, type Value } from "./values.ts";

/** The first overload that the arguments fit, as far as their number and their kinds show. */
export function choose(context: Context, signatures: FunctionValue[], call: Call): FunctionValue | undefined {
  if (signatures.length < 2) return signatures[0];

  const count = call.term.args.length;
  const counted = signatures.filter(
    ({ term }) => count >= term.least && (term.variadic || count <= term.parameters.length),
  );
  const fitting = counted.find((signature) =>
    call.term.args.every((argument, position) =>
      accepts(
        context,
        parameterAt(context, signature, position),
        argumentValue(context, call.file, argument),
      ),
    ),
  );
  return fitting ?? counted[0] ?? signatures.at(-1);
}

/** A literal's own parts are not evaluated, as they may wait for this very choice. */
function argumentValue(context: Context, file: SourceFile, ref: Ref): Value {
  const isList = termAt(file, ref).kind === "tuple";
  return isList ? { kind: "tuple", items: [], dialect: file.dialect } : evaluate(context, file, ref);
}

function accepts(context: Context, parameter: Value, argument: Value): boolean {
  const acceptedBy = (type: Value): boolean => context.step(true, () => accepts(context, type, argument));

  if (argument.kind === "union") return argument.items.some((one) => accepts(context, parameter, one));
  if (!/^(primitive|function|instance|tuple|class)$/.test(argument.kind)) return true;
  if (isNothing(argument)) return true;

  switch (parameter.kind) {
    case "union":
      return parameter.items.some(acceptedBy);
    case "intersection":
      return parameter.items.every(acceptedBy);
    case "typeParameter":
      return acceptedBy(evaluate(context, parameter.file, parameter.term.constraint));
    case "primitive":
      return argument.kind === "primitive" && argument.name === parameter.name;
    case "function":
      return signaturesOf(context, argument, false).length > 0;
    case "tuple":
      return argument.kind === "tuple" || argument.kind === "instance";
    case "instance":
      if (argument.kind === "function") return signaturesOf(context, parameter, false).length > 0;
      if (argument.kind === "tuple")
        return declaredMember(context, parameter, protocol.element) !== undefined;
      return argument.kind !== "primitive";
    default:
      return true;
  }
}
