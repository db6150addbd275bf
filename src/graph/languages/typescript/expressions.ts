import type { Node } from "oxc-parser";
import { protocol, type Ref, refs } from "../../terms.ts";
import { readAssignment } from "./assignments.ts";
import { readCall, readElement, readImportCall } from "./calls.ts";
import { readClassExpression } from "./classes.ts";
import { readFunction } from "./functions.ts";
import { assuming, narrow } from "./narrowing.ts";
import { readObject } from "./objects.ts";
import type { Reader } from "./reader.ts";
import { childrenOf, type FunctionLiteral, keyName, type NodeOf } from "./syntax.ts";
import { readType } from "./types.ts";

const mostElements = 8;

/** Reads an expression into a term. `expected` is the type that its place asks for. */
export function readExpression(reader: Reader, node: Node, expected?: Ref): Ref {
  const { out } = reader;

  switch (node.type) {
    case "Identifier":
      if (node.name === "undefined") return refs.nothing;
      return narrow(reader, node, out.mention(out.name(node.name), node));
    case "Literal":
      if (typeof node.value === "string") return out.text([node.value]);
      return node.raw === "null" ? refs.nothing : refs.scalar;
    case "TemplateLiteral":
      return readTemplate(reader, node);
    case "ThisExpression":
      return narrow(reader, node, reader.receiver.value);
    case "Super":
      return out.add({ kind: "super", of: reader.receiver.value });
    case "MemberExpression":
      return narrow(reader, node, readMember(reader, node));
    case "CallExpression":
    case "NewExpression":
    case "TaggedTemplateExpression":
      return readCall(reader, node);
    case "ImportExpression":
      return readImportCall(reader, node);
    case "JSXOpeningElement":
      return readElement(reader, node);
    case "JSXClosingElement":
      return refs.unknown;
    case "ArrowFunctionExpression":
    case "FunctionExpression":
      return readFunctionLiteral(reader, node as FunctionLiteral, expected);
    case "ClassExpression":
      return readClassExpression(reader, node);
    case "ObjectExpression":
      return readObject(reader, node, expected);
    case "ArrayExpression":
      return readArray(reader, node, expected);
    case "SpreadElement":
      return out.member(readExpression(reader, node.argument), protocol.element);
    case "AwaitExpression":
      return out.unwrap(readExpression(reader, node.argument), protocol.awaited);
    case "AssignmentExpression":
      return readAssignment(reader, node);
    case "ConditionalExpression":
      readExpression(reader, node.test);
      return out.union([
        assuming(reader, node.test, true, () => readExpression(reader, node.consequent, expected)),
        assuming(reader, node.test, false, () => readExpression(reader, node.alternate, expected)),
      ]);
    case "LogicalExpression":
      return readLogical(reader, node, expected);
    case "BinaryExpression":
      return readBinary(reader, node);
    case "SequenceExpression":
      return node.expressions.map((item) => readExpression(reader, item)).at(-1) ?? refs.unknown;
    case "ChainExpression":
    case "TSNonNullExpression":
    case "TSInstantiationExpression":
    case "JSXExpressionContainer":
      return readExpression(reader, node.expression, expected);
    case "TSAsExpression":
    case "TSTypeAssertion":
    case "TSSatisfiesExpression":
      return readCast(reader, node, expected);
    default:
      for (const child of childrenOf(node)) readExpression(reader, child);
      return refs.unknown;
  }
}

export function readMember(reader: Reader, node: NodeOf<"MemberExpression">): Ref {
  const object = readExpression(reader, node.object);
  const name = keyName(node.property, node.computed);

  if (name === undefined) readExpression(reader, node.property);
  return reader.out.member(object, name ?? protocol.index);
}

/** A function expression's own name is visible only inside it. */
function readFunctionLiteral(reader: Reader, node: FunctionLiteral, expected?: Ref): Ref {
  const { out } = reader;
  const { id } = node;
  if (!id) return readFunction(reader, node, { expected });

  return reader.block(() => {
    const isOwner = out.owner.fact.shortName === id.name;
    const spec = {
      name: id.name,
      kind: "function",
      span: node,
      nameSpan: id,
      bodyStart: node.body?.start,
    } as const;
    const symbol = isOwner ? out.owner : out.symbol(spec);
    const value = out.inside(symbol, () => readFunction(reader, node, { expected }));

    const declaration = reader.bind(id.name, out.declaration(symbol, value));
    return isOwner ? value : out.mention(declaration, id);
  });
}

function readTemplate(reader: Reader, node: NodeOf<"TemplateLiteral">): Ref {
  const parts = node.quasis.flatMap((quasi, position) => {
    const hole = node.expressions[position];
    const text = quasi.value.cooked ?? "";
    return hole ? [text, readExpression(reader, hole)] : [text];
  });
  return reader.out.text(parts);
}

function readArray(reader: Reader, node: NodeOf<"ArrayExpression">, expected?: Ref): Ref {
  const { out } = reader;
  const wanted = expected === undefined ? undefined : out.member(expected, protocol.element);
  const items = node.elements.map((item) => (item ? readExpression(reader, item, wanted) : refs.nothing));

  const isTuple =
    items.length <= mostElements && node.elements.every((item) => item?.type !== "SpreadElement");
  return isTuple ? out.tuple(items) : out.builtin("Array", out.union(items.slice(0, mostElements)));
}

function readLogical(reader: Reader, node: NodeOf<"LogicalExpression">, expected?: Ref): Ref {
  const left = readExpression(reader, node.left, expected);
  const readRight = (): Ref => readExpression(reader, node.right, expected);

  if (node.operator === "&&") return reader.out.local(assuming(reader, node.left, true, readRight));
  return reader.out.local(reader.out.union([left, assuming(reader, node.left, false, readRight)]));
}

/** Generated code joins thousands of strings in one expression, so the left side is read in a loop. */
function readBinary(reader: Reader, node: NodeOf<"BinaryExpression">): Ref {
  const chain = [];
  let first: Node = node;
  for (; first.type === "BinaryExpression"; first = first.left) chain.push(first);

  let value = readExpression(reader, first);
  for (const { operator, right } of chain.reverse()) {
    const operand = readExpression(reader, right);
    value = operator === "+" ? reader.out.sum(value, operand) : refs.scalar;
  }
  return value;
}

type Cast = NodeOf<"TSAsExpression" | "TSTypeAssertion" | "TSSatisfiesExpression">;

function readCast(reader: Reader, node: Cast, expected?: Ref): Ref {
  const { typeAnnotation: cast } = node;
  if (
    cast.type === "TSTypeReference" &&
    cast.typeName.type === "Identifier" &&
    cast.typeName.name === "const"
  ) {
    return readExpression(reader, node.expression, expected);
  }

  const type = readType(reader, cast);
  const value = readExpression(reader, node.expression, type);
  return node.type === "TSSatisfiesExpression" ? value : type;
}
