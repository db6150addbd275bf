import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { type Ref, refs } from "../../terms.ts";
import type { Reader } from "./reader.ts";

const dottedName = /^[\p{L}_][\p{L}\p{N}_.]*$/u;
const quotedGeneric = /^([\w.]+)\[(.*)\]$/s;
const primitives = new Map<string, Ref>([
  ["str", refs.string],
  ["int", refs.scalar],
  ["float", refs.scalar],
  ["bool", refs.scalar],
  ["bytes", refs.scalar],
  ["None", refs.nothing],
  ["Any", refs.unknown],
  ["object", refs.unknown],
]);

/** A term for a value of the annotated type. */
export function readType(reader: Reader, node: SyntaxNode | undefined): Ref {
  switch (node?.type) {
    case "type":
    case "parenthesized_expression":
      return readType(reader, node.children[0]);
    case "none":
    case "identifier":
    case "attribute":
      return namedType(reader, node.text, [], node);
    case "string":
      return quotedType(reader, node.child("string_content")?.text ?? "", node);
    case "binary_operator":
    case "union_type":
      return reader.out.union(node.children.map((side) => readType(reader, side)));
    case "generic_type":
    case "subscript": {
      const [name, ...rest] = node.children;
      const given = node.type === "generic_type" ? (rest[0]?.children ?? []) : rest;
      return name ? genericType(reader, name, given) : refs.unknown;
    }
    default:
      return refs.unknown;
  }
}

function genericType(reader: Reader, name: SyntaxNode, given: SyntaxNode[]): Ref {
  const bare = given.map((node) => (node.type === "type" ? (node.children[0] ?? node) : node));
  const [first, second] = bare;

  if (name.text.endsWith("Literal")) return refs.scalar;
  if (name.text.endsWith("Callable")) {
    const parameters = first?.type === "list" ? first.children.map((node) => readType(reader, node)) : [];
    return reader.out.signature(parameters, readType(reader, second));
  }
  if (second?.type === "ellipsis") return reader.out.builtin("list", readType(reader, first));

  const typeArgs = bare.map((node) => readType(reader, node));
  return namedType(reader, name.text, typeArgs, name);
}

/** A type in quotes, of the forms `A`, `A[B, C]` and `A | B`. */
function quotedType(reader: Reader, text: string, node: SyntaxNode): Ref {
  const [, name, given] = quotedGeneric.exec(text.trim()) ?? [];
  if (name !== undefined && given !== undefined) {
    const typeArgs = given.includes("[") ? [given] : given.split(",");
    return namedType(
      reader,
      name,
      typeArgs.map((part) => quotedType(reader, part, node)),
      node,
    );
  }
  return reader.out.union(text.split("|").map((part) => namedType(reader, part.trim(), [], node)));
}

function namedType(reader: Reader, path: string, typeArgs: Ref[], node: SyntaxNode): Ref {
  const { out } = reader;
  if (!dottedName.test(path)) return refs.unknown;

  const [root = "", ...members] = path.split(".");
  const last = members.at(-1) ?? root;
  const [first = refs.unknown] = typeArgs;

  if (last === "Optional" || last === "Union") return out.union(typeArgs);
  if (/^(ClassVar|Final|Annotated|Required|NotRequired)$/.test(last) && typeArgs.length > 0) return first;
  if (/^[tT]ype$/.test(last) && typeArgs.length > 0) return out.add({ kind: "classOf", value: first });
  if (/^[tT]uple$/.test(last) && typeArgs.length > 0) return out.tuple(typeArgs);
  if (last === "Self" && reader.class) return reader.class.self;

  const primitive = primitives.get(last);
  if (primitive !== undefined) return primitive;

  const type = members.reduce((object, name) => out.member(object, name), out.name(root));
  return out.instance(out.mention(type, node), typeArgs);
}

/** Binds the parameters of `class A[T]` or `def f[T]` in the present scope. */
export function readTypeParameters(reader: Reader, list: SyntaxNode | undefined): Ref[] {
  return (list?.children ?? []).map(({ children: [parameter] }) => {
    const [name, bound] = parameter?.type === "constrained_type" ? parameter.children : [parameter];
    const term = reader.out.add({ kind: "typeParameter", constraint: readType(reader, bound) });
    return reader.out.bind(name?.text ?? "", term);
  });
}
