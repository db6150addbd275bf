import type { Decorator, Node } from "oxc-parser";
import type { SymbolSpec } from "../../extract/symbol-list.ts";
import { type CallTerm, emptyMembers, type Ref, refs } from "../../terms.ts";
import { readExpression, readMember } from "./expressions.ts";
import type { Reader } from "./reader.ts";
import { isFunctionLiteral, keyName, type NodeOf, pathOf, stringValue, uncast } from "./syntax.ts";
import { readTypeArguments } from "./types.ts";

type Call = NodeOf<"CallExpression" | "NewExpression" | "TaggedTemplateExpression">;

const takesExpectedType = /^(Arrow)?FunctionExpression$|^(Object|Array|Conditional)Expression$/;
const testFunction = /^(it|test)(\.(only|skip|concurrent|each|serial))*$/;
const routeMethod = /^(get|post|put|patch|delete|head|options|all)$/;
const longestTitle = 100;

export function readCall(reader: Reader, node: Call): Ref {
  const { out } = reader;
  const required = requiredModule(reader, node);
  if (required !== undefined) return required;

  const target = node.type === "TaggedTemplateExpression" ? node.tag : node.callee;
  const callee = readCallee(reader, target);
  const ref = out.reserve();
  const given = node.type === "TaggedTemplateExpression" ? [node.quasi] : node.arguments;
  const args = given.map((argument, position) => {
    const isTyped = takesExpectedType.test(argument.type);
    const expected = isTyped ? out.add({ kind: "expected", call: ref, position }) : undefined;
    const spec = position === given.length - 1 ? callbackSymbol(target, given[0], argument) : undefined;

    if (!spec) return readArgument(reader, argument, expected);
    const callback = out.declare(spec, () => readExpression(reader, argument, expected));
    return spec.kind === "test" ? callback : out.mention(callback, argument);
  });

  const term: CallTerm = { kind: "call", callee, args };
  if (node.typeArguments) term.typeArgs = readTypeArguments(reader, node.typeArguments);
  if (node.type === "NewExpression") term.constructs = true;

  if (isFunctionLiteral(target)) return out.fill(ref, term);
  const named = uncast(target);
  return out.call(ref, term, node, named.type === "MemberExpression" ? named.property.start : named.start);
}

/** The callee gets an edge as a call, so it is not also recorded as a reference. */
function readCallee(reader: Reader, node: Node): Ref {
  if (node.type === "Identifier") return reader.out.name(node.name);
  return node.type === "MemberExpression" ? readMember(reader, node) : readExpression(reader, node);
}

function readArgument(reader: Reader, node: Node, expected?: Ref): Ref {
  const value = readExpression(reader, node, expected);
  return node.type === "MemberExpression" ? reader.out.mention(value, node) : value;
}

/** A test's body and an inline route handler are symbols, named after the string before them. */
function callbackSymbol(callee: Node, first: Node | undefined, callback: Node): SymbolSpec | undefined {
  const title = isFunctionLiteral(callback) ? stringValue(first)?.slice(0, longestTitle) : undefined;
  if (!title || !first) return undefined;

  const place = { span: { start: first.start, end: callback.end }, nameSpan: first, doc: "" };
  const runner = callee.type === "CallExpression" ? callee.callee : callee;
  if (testFunction.test(pathOf(runner) ?? "")) return { ...place, name: title, kind: "test", test: true };

  const method = callee.type === "MemberExpression" ? keyName(callee.property, callee.computed) : undefined;
  if (!method || !routeMethod.test(method) || !title.startsWith("/")) return undefined;
  return { ...place, name: `${method.toUpperCase()} ${title} handler`, kind: "function" };
}

function requiredModule({ out }: Reader, node: Node): Ref | undefined {
  if (node.type !== "CallExpression" || node.callee.type !== "Identifier") return undefined;

  const specifier = node.callee.name === "require" ? stringValue(node.arguments[0]) : undefined;
  if (specifier === undefined) return undefined;

  out.site("imports", out.module(specifier), node);
  return out.module(specifier);
}

export function readImportCall(reader: Reader, node: NodeOf<"ImportExpression">): Ref {
  const { out } = reader;
  const specifier = stringValue(node.source);

  if (specifier === undefined) {
    readExpression(reader, node.source);
    out.site("calls", out.result(refs.unknown), node);
    return refs.unknown;
  }
  out.site("imports", out.module(specifier), node);
  return out.builtin("Promise", out.module(specifier));
}

export function readDecorators(reader: Reader, decorators: Decorator[] | undefined): void {
  for (const { expression } of decorators ?? []) {
    if (expression.type === "CallExpression") readExpression(reader, expression);
    else {
      const at = expression.type === "MemberExpression" ? expression.property.start : expression.start;
      reader.out.site("calls", reader.out.result(readCallee(reader, expression)), expression, at);
    }
  }
}

/** `<Component a={…} />` is a call of the component with its attributes. */
export function readElement(reader: Reader, node: NodeOf<"JSXOpeningElement">): Ref {
  const { out } = reader;
  const { name } = node;
  const isComponent = name.type === "JSXMemberExpression" || !/^[a-z]/.test(out.source.charAt(name.start));
  const ref = isComponent ? out.reserve() : refs.unknown;
  const props = isComponent ? out.add({ kind: "expected", call: ref, position: 0 }) : undefined;

  for (const attribute of node.attributes) {
    if (attribute.type === "JSXSpreadAttribute") readExpression(reader, attribute.argument);
    else if (attribute.value?.type === "JSXExpressionContainer") {
      const key = out.source.slice(attribute.name.start, attribute.name.end);
      readArgument(
        reader,
        attribute.value.expression,
        props === undefined ? undefined : out.member(props, key),
      );
    } else if (attribute.value) readExpression(reader, attribute.value);
  }
  if (!isComponent) return refs.unknown;

  const args = [out.add({ kind: "shape", members: emptyMembers(), bases: [] })];
  const at = name.type === "JSXMemberExpression" ? name.property.start : name.start;
  out.call(ref, { kind: "call", callee: readElementName(reader, name), args }, node, at);
  return refs.unknown;
}

function readElementName(reader: Reader, node: Node): Ref {
  if (node.type === "JSXMemberExpression") {
    return reader.out.member(readElementName(reader, node.object), node.property.name);
  }
  if (node.type !== "JSXIdentifier") return refs.unknown;
  return node.name === "this" ? reader.receiver.value : reader.out.name(node.name);
}
