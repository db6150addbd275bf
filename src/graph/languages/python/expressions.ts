import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { type CallTerm, emptyMembers, protocol, type Ref, refs } from "../../terms.ts";
import { assign } from "./assignments.ts";
import { readLambda } from "./functions.ts";
import type { Reader } from "./reader.ts";
import { readType } from "./types.ts";

const mostElements = 8;

export function readExpression(reader: Reader, node: SyntaxNode | undefined): Ref {
  const { out } = reader;
  const read = (child: SyntaxNode | undefined): Ref => readExpression(reader, child);

  switch (node?.type) {
    case undefined:
      return refs.unknown;
    case "identifier":
      return out.mention(out.name(node.text), node);
    case "attribute":
      return readAttribute(reader, node);
    case "call":
      return readCall(reader, node);
    case "string":
      return readString(reader, node);
    case "none":
      return refs.nothing;
    case "integer":
    case "float":
    case "true":
    case "false":
      return refs.scalar;
    case "subscript": {
      const [value = refs.unknown] = node.children.map(read);
      const index = node.children[1];
      if (index?.type === "slice") return value;
      return out.member(value, index?.type === "integer" ? index.text : protocol.index);
    }
    case "await":
    case "parenthesized_expression":
      return read(node.children[0]);
    case "tuple":
    case "expression_list":
      return out.tuple(node.children.map(read).slice(0, mostElements));
    case "list":
    case "set":
      return out.builtin("list", out.union(node.children.map(read).slice(0, mostElements)));
    case "dictionary":
      return out.builtin("dict", refs.unknown, out.union(node.children.map(read).slice(0, mostElements)));
    case "pair":
      return node.children.map(read)[1] ?? refs.unknown;
    case "list_comprehension":
    case "set_comprehension":
    case "generator_expression":
      return out.builtin("list", readComprehension(reader, node));
    case "dictionary_comprehension":
      return out.builtin("dict", refs.unknown, readComprehension(reader, node));
    case "conditional_expression": {
      const [first, test, second] = node.children;
      read(test);
      return out.union([read(first), read(second)]);
    }
    case "boolean_operator":
      return readBoolean(reader, node);
    case "binary_operator":
      return readBinary(reader, node);
    case "named_expression": {
      const value = read(node.field("value"));
      assign(reader, node.field("name"), value);
      return value;
    }
    case "lambda":
      return readLambda(reader, node);
    case "yield": {
      const value = read(node.children[0]);
      reader.yields.push(/^yield\s+from\b/.test(node.text) ? out.member(value, protocol.element) : value);
      return refs.unknown;
    }
    default:
      node?.children.forEach(read);
      return refs.unknown;
  }
}

function readAttribute(reader: Reader, { children: [object, name] }: SyntaxNode): Ref {
  const value = readExpression(reader, object);
  if (name?.text === "__class__") return reader.out.add({ kind: "classOf", value });
  return reader.out.member(value, name?.text ?? "");
}

function readString(reader: Reader, node: SyntaxNode): Ref {
  const parts = node.children.flatMap((part): (string | Ref)[] => {
    if (part.type === "interpolation")
      return [part.children.map((inner) => readExpression(reader, inner))[0] ?? ""];
    return part.type === "string_content" ? [part.text] : [];
  });
  return reader.out.text(parts.length > 0 ? parts : [""]);
}

function readBoolean(reader: Reader, node: SyntaxNode): Ref {
  const [left, right] = node.children;
  const values = [readExpression(reader, left), readExpression(reader, right)];
  const isAnd = reader.out.source.slice(left?.end, right?.start).includes("and");
  return reader.out.union(isAnd ? values.slice(1) : values);
}

/** Generated code joins thousands of terms in one expression, so the left side is read in a loop. */
function readBinary(reader: Reader, node: SyntaxNode): Ref {
  const operands: (SyntaxNode | undefined)[] = [];
  let left: SyntaxNode | undefined = node;
  for (; left?.type === "binary_operator"; left = left.children[0]) operands.push(left.children[1]);

  const values = [left, ...operands.reverse()].map((operand) => readExpression(reader, operand));
  const isText = values.some((value) => value === refs.string || reader.out.terms[value]?.kind === "text");
  return isText ? values.reduce((sum, value) => reader.out.sum(sum, value)) : refs.unknown;
}

function readComprehension(reader: Reader, node: SyntaxNode): Ref {
  return reader.out.scoped("sequential", () => {
    const [body, ...clauses] = node.children;

    for (const clause of clauses) {
      if (clause.type === "for_in_clause") bindLoopVariable(reader, clause);
      else readExpression(reader, clause);
    }
    return readExpression(reader, body);
  });
}

export function bindLoopVariable(reader: Reader, loop: SyntaxNode): void {
  const collection = readExpression(reader, loop.field("right"));
  assign(reader, loop.field("left"), reader.out.member(collection, protocol.element), { isLocal: true });
}

export function readCall(reader: Reader, node: SyntaxNode, decorator?: true): Ref {
  const { out } = reader;
  const [target, list] = node.children;
  const special = target && list && readSpecialCall(reader, target.text, list);
  if (special !== undefined) return special;

  const callee = readCallee(reader, target);
  const term: CallTerm = { kind: "call", callee, args: [], decorator };
  const given = list?.type === "argument_list" ? list.children : [list];

  for (const argument of given) {
    if (argument?.type === "keyword_argument") {
      term.keywords ??= emptyMembers();
      term.keywords[argument.children[0]?.text ?? ""] = readArgument(reader, argument.children[1]);
    } else term.args.push(readArgument(reader, argument));
  }
  return out.call(out.reserve(), term, node, nameStart(target ?? node));
}

export function readCallee(reader: Reader, node: SyntaxNode | undefined): Ref {
  return node?.type === "identifier" ? reader.out.name(node.text) : readExpression(reader, node);
}

export function nameStart(callee: SyntaxNode): number {
  return callee.field("attribute")?.start ?? callee.start;
}

function readArgument(reader: Reader, node: SyntaxNode | undefined): Ref {
  const value = readExpression(reader, node);
  return node?.type === "attribute" ? reader.out.mention(value, node) : value;
}

/** Calls that are part of the language's type system. */
function readSpecialCall(reader: Reader, callee: string, list: SyntaxNode): Ref | undefined {
  const { out } = reader;
  const [first, second] = list.children;
  if (callee.length > "typing_extensions.TypeVar".length) return undefined;

  if (callee === "super" && reader.class) return out.add({ kind: "super", of: reader.class.self });
  if (callee === "type" && first && !second)
    return out.add({ kind: "classOf", value: readExpression(reader, first) });

  if (/^((t|typing)\.)?cast$/.test(callee) && second) {
    readExpression(reader, second);
    return readType(reader, first);
  }
  if (!/^(\w+\.)?TypeVar$/.test(callee)) return undefined;

  const bound = list.children.find((argument) => argument.field("name")?.text === "bound");
  return out.add({ kind: "typeParameter", constraint: readType(reader, bound?.field("value")) });
}
