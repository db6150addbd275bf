import type {
  Expression,
  FunctionBody,
  ParamPattern,
  TSTypeAnnotation,
  TSTypeParameterDeclaration,
} from "oxc-parser";
import type { SymbolSpec } from "../../extract/symbol-list.ts";
import { type FunctionTerm, protocol, type Ref, refs } from "../../terms.ts";
import { readDecorators } from "./calls.ts";
import { readExpression } from "./expressions.ts";
import { bindPattern } from "./patterns.ts";
import type { Reader, Receiver } from "./reader.ts";
import { readStatements } from "./statements.ts";
import { readAnnotation, readTypeParameters } from "./types.ts";

/** A function, or the type of one. */
export interface FunctionNode {
  type: string;
  typeParameters?: TSTypeParameterDeclaration | null;
  params: ParamPattern[];
  returnType?: TSTypeAnnotation | null;
  body?: FunctionBody | Expression | null;
  async?: boolean;
  generator?: boolean;
}

export interface FunctionContext {
  /** The function type that the place of a literal asks for. */
  expected?: Ref | undefined;
  receiver?: Receiver | undefined;
  /** Told of each parameter that also declares a property. */
  onProperty?: (parameter: ParamPattern & { type: "TSParameterProperty" }, value: Ref) => void;
}

export function readSignature(reader: Reader, node: FunctionNode): Ref {
  return readFunction(reader, node, { receiver: reader.receiver });
}

export function readFunction(reader: Reader, node: FunctionNode, context: FunctionContext = {}): Ref {
  const inherited = node.type === "ArrowFunctionExpression" ? reader.receiver : { value: refs.unknown };
  const receiver = context.receiver ?? inherited;

  return reader.block(() =>
    reader.withReceiver(receiver, () => reader.out.add(readParts(reader, node, context))),
  );
}

function readParts(reader: Reader, node: FunctionNode, context: FunctionContext): FunctionTerm {
  const typeParameters = readTypeParameters(reader, node.typeParameters);
  const params = withoutThis(reader, node.params);
  const parameters = params.map((parameter, position) => readParameter(reader, parameter, position, context));

  const annotation = node.returnType?.typeAnnotation;
  const isGuard = annotation?.type === "TSTypePredicate" && !annotation.asserts;
  const declared = readAnnotation(reader, node.returnType);
  const inferred = readBody(reader, node, declared, context.expected);

  return {
    kind: "function",
    typeParameters,
    parameters,
    least: params.findLastIndex(isRequired) + 1,
    variadic: params.at(-1)?.type === "RestElement",
    returns: declared ?? inferred,
    guard: isGuard ? readAnnotation(reader, annotation.typeAnnotation) : undefined,
  };
}

/** A first parameter named `this` gives the receiver's type, and takes no argument. */
function withoutThis(reader: Reader, params: ParamPattern[]): ParamPattern[] {
  const [first, ...others] = params;
  if (first?.type !== "Identifier" || first.name !== "this") return params;

  reader.receiver = { value: readAnnotation(reader, first.typeAnnotation) ?? refs.unknown };
  return others;
}

function isRequired(parameter: ParamPattern): boolean {
  if (parameter.type === "TSParameterProperty") return isRequired(parameter.parameter);
  return parameter.type !== "RestElement" && parameter.type !== "AssignmentPattern" && !parameter.optional;
}

function readParameter(reader: Reader, node: ParamPattern, position: number, context: FunctionContext): Ref {
  const { out } = reader;
  readDecorators(reader, node.decorators);

  if (node.type === "TSParameterProperty") {
    const value = readParameter(reader, node.parameter, position, context);
    context.onProperty?.(node, value);
    return value;
  }
  if (node.type === "RestElement") {
    const list = readAnnotation(reader, node.typeAnnotation) ?? refs.unknown;
    bindPattern(reader, node.argument, list);
    return list === refs.unknown ? list : out.member(list, protocol.element);
  }

  const pattern = node.type === "AssignmentPattern" ? node.left : node;
  const declared = readAnnotation(reader, pattern.typeAnnotation);
  const initial =
    node.type === "AssignmentPattern" ? readExpression(reader, node.right, declared) : undefined;
  const { expected } = context;
  const implied =
    expected === undefined ? initial : out.add({ kind: "parameterOf", callee: expected, position });

  // A first parameter may be a router, which needs a term of its own to be told from others.
  const value = declared ?? implied ?? (position === 0 ? out.reserve() : refs.unknown);
  bindPattern(reader, pattern, value);
  return value;
}

/** Reads the body, and gives the type that the function returns by the look of it. */
function readBody(reader: Reader, node: FunctionNode, declared?: Ref, expected?: Ref): Ref {
  const { out } = reader;
  const { body } = node;
  if (!body) return refs.unknown;

  const { expectedReturn, functionScope } = reader;
  reader.functionScope = out.scope;
  const wanted = declared ?? (expected === undefined ? undefined : out.result(expected));
  reader.expectedReturn = wanted !== undefined && node.async ? out.unwrap(wanted, protocol.awaited) : wanted;

  const returns = out.returnsOf(() => {
    if (body.type === "BlockStatement") readStatements(reader, body.body);
    else out.returns.push(readExpression(reader, body, reader.expectedReturn));
  });
  reader.expectedReturn = expectedReturn;
  reader.functionScope = functionScope;

  if (declared !== undefined || node.generator) return refs.unknown;
  const value = out.union(returns);
  return node.async ? out.builtin("Promise", out.unwrap(value, protocol.awaited)) : value;
}

/** Adds a signature to an earlier declaration of the same name, if there is one. */
export function addOverload({ out }: Reader, earlier: Ref | undefined, signature: Ref): boolean {
  const declaration = earlier === undefined ? undefined : out.terms[earlier];
  if (declaration?.kind !== "declaration") return false;

  const value = out.terms[declaration.value];
  if (value?.kind === "intersection") value.items.push(signature);
  else declaration.value = out.intersection([declaration.value, signature]);
  return true;
}

/**
 * Reads a function that may continue the overloads of an `earlier` declaration, and gives the
 * declaration. Callers see the overloads, and not the signature of the implementation.
 */
export function readOverloadable(
  reader: Reader,
  node: FunctionNode,
  earlier: Ref | undefined,
  spec: SymbolSpec,
  context?: FunctionContext,
): Ref {
  const { out } = reader;
  const overloaded =
    earlier !== undefined && reader.overloads.has(earlier) ? out.symbolOf(earlier) : undefined;
  const symbol = overloaded ?? out.symbol({ ...spec, bodyStart: node.body?.start });
  const value = out.inside(symbol, () => readFunction(reader, node, context));

  if (earlier !== undefined && overloaded) {
    out.symbols.extend(symbol, spec.span);
    if (!node.body) addOverload(reader, earlier, value);
    return earlier;
  }

  const declaration = out.declaration(symbol, value);
  if (!node.body) reader.overloads.add(declaration);
  return declaration;
}
