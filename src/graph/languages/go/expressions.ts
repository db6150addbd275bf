import type { FactsBuilder } from "../../extract/facts-builder.ts";
import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { type CallTerm, protocol, type Ref, refs } from "../../terms.ts";
import { readFunction } from "./functions.ts";
import { readType, readTypeArguments, readTypeName } from "./types.ts";

export function readExpression(out: FactsBuilder, node: SyntaxNode | undefined): Ref {
  const read = (child: SyntaxNode | undefined): Ref => readExpression(out, child);

  switch (node?.type) {
    case undefined:
      return refs.unknown;
    case "identifier":
      return out.mention(out.name(node.text), node);
    case "selector_expression":
      return out.member(read(node.children[0]), node.children[1]?.text ?? "");
    case "call_expression":
      return readCall(out, node);
    case "interpreted_string_literal":
    case "raw_string_literal":
    case "int_literal":
      return refs.scalar;
    case "nil":
      return refs.nothing;
    case "func_literal":
      return readFunction(out, node);
    case "composite_literal":
      read(node.field("body"));
      return readType(out, node.field("type"));
    case "keyed_element": {
      // A bare key is a field's name, and not a variable's.
      const key = node.children[0]?.children[0];
      if (key?.type !== "identifier") read(key);
      return readArgument(out, node.children[1]?.children[0]);
    }
    case "type_assertion_expression":
      read(node.field("operand"));
      return readType(out, node.field("type"));
    case "type_conversion_expression":
      return readConversion(out, node);
    case "index_expression":
      return out.unwrap(node.children.map(read)[0] ?? refs.unknown, protocol.index);
    case "slice_expression":
    case "parenthesized_expression":
      return node.children.map(read)[0] ?? refs.unknown;
    case "unary_expression": {
      const operand = read(node.children[0]);
      return out.source.startsWith("<-", node.start) ? out.member(operand, protocol.key) : operand;
    }
    case "binary_expression":
      return readBinary(out, node);
    default:
      node?.children.forEach(read);
      return refs.unknown;
  }
}

/** Generated code joins thousands of strings in one expression, so the left side is read in a loop. */
function readBinary(out: FactsBuilder, node: SyntaxNode): Ref {
  const operands: (SyntaxNode | undefined)[] = [];
  let left: SyntaxNode | undefined = node;
  for (; left?.type === "binary_expression"; left = left.children[0]) operands.push(left.children[1]);

  const value = readExpression(out, left);
  for (const operand of operands.reverse()) readExpression(out, operand);
  return value;
}

function readArgument(out: FactsBuilder, node: SyntaxNode | undefined): Ref {
  const value = readExpression(out, node);
  return node?.type === "selector_expression" ? out.mention(value, node) : value;
}

function readCall(out: FactsBuilder, node: SyntaxNode): Ref {
  const target = node.field("function") ?? node;
  const given = node.field("arguments")?.children ?? [];

  if (target.type === "identifier" && /^(new|make)$/.test(target.text) && !out.scope.visible(target.text)) {
    const [type, ...sizes] = given;
    for (const size of sizes) readExpression(out, size);
    return type?.type === "call_expression" ? readExpression(out, type) : readType(out, type);
  }

  const callee = target.type === "identifier" ? out.name(target.text) : readExpression(out, target);
  const term: CallTerm = { kind: "call", callee, args: given.map((argument) => readArgument(out, argument)) };
  if (node.field("type_arguments")) term.typeArgs = readTypeArguments(out, node);

  if (target.type === "func_literal") return out.add(term);

  // The grammar takes `F[T]` for an index, since only the meaning of `F` tells them apart.
  const index = target.type === "index_expression" ? target.field("index") : undefined;
  if (index) term.typeArgs = [readType(out, index)];

  const named = (index && target.field("operand")) || target;
  return out.call(out.reserve(), term, node, (named.field("field") ?? named).start);
}

/** The grammar takes `F[T](x)` for a conversion, though it is as often a call. */
function readConversion(out: FactsBuilder, node: SyntaxNode): Ref {
  const type = node.field("type");
  const args = [readArgument(out, node.field("operand"))];
  const name = type?.type === "generic_type" ? type.field("type") : undefined;
  if (!type || !name) return readType(out, type);

  const term: CallTerm = {
    kind: "call",
    callee: readTypeName(out, name),
    args,
    typeArgs: readTypeArguments(out, type),
  };
  return out.call(out.reserve(), term, node, (name.field("name") ?? name).start);
}

/** The values of an expression list, for as many names as there are. */
export function readValues(out: FactsBuilder, list: SyntaxNode | undefined, count: number): Ref[] {
  const nodes = list?.type === "expression_list" ? list.children : [list];
  const values = nodes.map((node) => readArgument(out, node));
  const [only = refs.unknown] = values;

  if (count === 1 || nodes.length > 1 || nodes[0]?.type !== "call_expression") return values;
  return Array.from({ length: count }, (_, position) => out.member(only, `${position}`));
}
