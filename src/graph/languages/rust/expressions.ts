import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { type CallTerm, protocol, type Ref, refs } from "../../terms.ts";
import { readFunction } from "./functions.ts";
import { isItem, readItems } from "./items.ts";
import { readMacro } from "./macros.ts";
import { bindPattern } from "./patterns.ts";
import { fieldKey, heldValue, type Reader } from "./reader.ts";
import { readPath, readType, readTypeArguments } from "./types.ts";

export function readExpression(reader: Reader, node: SyntaxNode | undefined): Ref {
  const { out } = reader;
  const read = (child: SyntaxNode | undefined): Ref => readExpression(reader, child);

  switch (node?.type) {
    case undefined:
    case "attribute_item":
    case "label":
      return refs.unknown;
    case "self":
      return out.name("self");
    case "identifier":
    case "scoped_identifier":
      return out.mention(readPath(out, node, false), node);
    case "field_expression":
      return out.member(read(node.children[0]), fieldKey(node.children[1]?.text ?? ""));
    case "call_expression":
      return readCall(reader, node);
    case "macro_invocation":
      return readMacro(reader, node);
    case "string_literal":
    case "raw_string_literal":
    case "integer_literal":
    case "boolean_literal":
      return refs.scalar;
    case "block":
      return readBlock(reader, node);
    case "let_declaration":
    case "let_condition":
      readLet(reader, node);
      return refs.nothing;
    case "try_expression":
      return out.member(read(node.children[0]), heldValue);
    case "await_expression":
    case "unsafe_block":
    case "async_block":
    case "else_clause":
    case "expression_statement":
    case "parenthesized_expression":
    case "reference_expression":
    case "unary_expression":
      return read(node.children.at(-1));
    case "index_expression": {
      const [value = refs.unknown] = node.children.map(read);
      return node.children[1]?.type === "range_expression" ? value : out.member(value, protocol.index);
    }
    case "tuple_expression":
      return out.tuple(node.children.map(read));
    case "array_expression":
      return out.builtin("Array", node.children.map(read)[0] ?? refs.unknown);
    case "struct_expression":
      read(node.field("body"));
      return readStructName(reader, node.field("name") ?? node);
    case "type_cast_expression":
      read(node.field("value"));
      return readType(out, node.field("type"));
    case "closure_expression":
      return readFunction(reader, node);
    case "if_expression":
    case "while_expression": {
      const taken = out.scoped("sequential", () => {
        read(node.field("condition"));
        return read(node.field("consequence") ?? node.field("body"));
      });
      return out.union([taken, node.field("alternative") ? read(node.field("alternative")) : refs.nothing]);
    }
    case "match_expression":
      return readMatch(reader, node);
    case "for_expression":
      return out.scoped("sequential", () => {
        bindPattern(out, node.field("pattern"), out.member(read(node.field("value")), protocol.element));
        return read(node.field("body"));
      });
    default:
      node?.children.forEach(read);
      return node?.type.match(/^(return|break|continue)_/) ? refs.nothing : refs.unknown;
  }
}

/** `Enum::Variant { … }` makes the enum, and `Struct { … }` the struct. */
function readStructName({ out }: Reader, name: SyntaxNode): Ref {
  const path = name.field("path");
  return readType(out, path && /(^|::)[A-Z]\w*$/.test(path.text) ? path : name);
}

/** Gives the value of the block's last expression. */
export function readBlock(reader: Reader, block: SyntaxNode): Ref {
  const readStatements = (): Ref =>
    reader.out.scoped("sequential", () => {
      const statements = block.children.filter((child) => !isItem(child));
      return statements.map((statement) => readExpression(reader, statement)).at(-1) ?? refs.nothing;
    });
  if (!block.children.some(isItem)) return readStatements();

  return reader.out.scoped("items", () => {
    readItems(reader, block.children.filter(isItem));
    return readStatements();
  });
}

function readLet(reader: Reader, node: SyntaxNode): void {
  const { out } = reader;
  const type = node.field("type");
  const initial = readExpression(reader, node.field("value"));

  readExpression(reader, node.field("alternative"));
  bindPattern(out, node.field("pattern"), type && !/\b_\b/.test(type.text) ? readType(out, type) : initial);
}

function readMatch(reader: Reader, node: SyntaxNode): Ref {
  const { out } = reader;
  const subject = readExpression(reader, node.field("value"));

  const values = (node.field("body")?.children ?? []).map((arm) =>
    out.scoped("sequential", () => {
      for (const part of arm.field("pattern")?.children ?? []) {
        if (part.role === "condition") readExpression(reader, part);
        else bindPattern(out, part, subject);
      }
      return readExpression(reader, arm.field("value"));
    }),
  );
  return out.union(values);
}

function readCall(reader: Reader, node: SyntaxNode): Ref {
  const { out } = reader;
  const written = node.field("function") ?? node;
  const isGeneric = written.type === "generic_function";
  const target = (isGeneric && written.field("function")) || written;

  const ref = out.reserve();
  const callee = readCallee(reader, target);
  const args = (node.field("arguments")?.children ?? []).map((argument, position) => {
    if (argument.type !== "closure_expression") return readExpression(reader, argument);
    return readFunction(reader, argument, out.add({ kind: "expected", call: ref, position }));
  });

  const term: CallTerm = { kind: "call", callee, args };
  if (isGeneric) term.typeArgs = readTypeArguments(out, written);
  return out.call(ref, term, node, (target.field("field") ?? target.field("name") ?? target).start);
}

function readCallee(reader: Reader, node: SyntaxNode): Ref {
  const { out } = reader;

  if (node.type === "field_expression") {
    return out.member(readExpression(reader, node.children[0]), node.children[1]?.text ?? "");
  }
  return node.type.endsWith("identifier") ? readPath(out, node, false) : readExpression(reader, node);
}
