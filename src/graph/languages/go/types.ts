import type { FactsBuilder } from "../../extract/facts-builder.ts";
import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { emptyMembers, type Members, type Ref, refs } from "../../terms.ts";
import { readFunction } from "./functions.ts";

const predeclared = /^(u?int(8|16|32|64|ptr)?|float(32|64)|bool|byte|rune|string)$/;

export function isExported(name: string): boolean {
  return /^\p{Lu}/u.test(name);
}

/** A term for a value of the type. */
export function readType(out: FactsBuilder, node: SyntaxNode | undefined): Ref {
  const read = (role: string): Ref => readType(out, node?.field(role));

  switch (node?.type) {
    case "identifier":
    case "type_identifier":
    case "qualified_type":
    case "selector_expression":
      if (predeclared.test(node.text)) return refs.scalar;
      return node.text === "any" ? refs.unknown : out.instance(out.mention(readTypeName(out, node), node));
    case "generic_type": {
      const name = node.field("type") ?? node;
      return out.instance(out.mention(readTypeName(out, name), name), readTypeArguments(out, node));
    }
    case "pointer_type":
    case "unary_expression":
    case "parenthesized_type":
    case "type_elem":
    case "type_constraint":
      return node.children.length === 1 ? readType(out, node.children[0]) : refs.unknown;
    case "slice_type":
    case "array_type":
    case "implicit_length_array_type":
      return out.builtin("Array", read("element"));
    case "map_type":
      return out.builtin("Map", read("key"), read("value"));
    case "channel_type":
      return out.builtin("Channel", read("value"));
    case "function_type":
      return readFunction(out, node);
    case "struct_type":
    case "interface_type":
      return out.add({ kind: "shape", ...readMembers(out, node) });
    default:
      return refs.unknown;
  }
}

/** `Name` or `package.Name`. */
export function readTypeName(out: FactsBuilder, node: SyntaxNode): Ref {
  const [first, second] = node.children;
  return first && second ? out.member(out.name(first.text), second.text) : out.name(node.text);
}

export function readTypeArguments(out: FactsBuilder, node: SyntaxNode): Ref[] {
  return (node.field("type_arguments")?.children ?? []).map((argument) => readType(out, argument));
}

/** Binds a declaration's type parameters in the present scope. */
export function readTypeParameters(out: FactsBuilder, node: SyntaxNode): Ref[] {
  const declared = (node.field("type_parameters")?.children ?? []).flatMap((group) =>
    group
      .fields("name")
      .map((name) => ({ ref: out.bind(name.text, out.reserve()), bound: group.field("type") })),
  );
  return declared.map(({ ref, bound }) =>
    out.fill(ref, { kind: "typeParameter", constraint: readType(out, bound) }),
  );
}

/** The fields of a struct or the methods of an interface, and the types that it embeds. */
export function readMembers(
  out: FactsBuilder,
  node: SyntaxNode,
  container?: string,
): { members: Members; bases: Ref[] } {
  const members = emptyMembers();
  const bases: Ref[] = [];

  for (const member of (node.child("field_declaration_list") ?? node).children) {
    const names = member.fields("name");
    if (names.length === 0) {
      const embedded = member.field("type") ?? member.children[0] ?? member;
      const base = readType(out, embedded);
      const term = out.terms[base];

      bases.push(base);
      members[/(\w+)(\[.*)?$/s.exec(embedded.text)?.[1] ?? ""] = out.local(base);
      if (container && term?.kind === "instance") out.site("extends", term.type, member);
    }
    for (const name of names) members[name.text] = readMember(out, member, name, container);
  }
  return { members, bases };
}

function readMember(out: FactsBuilder, member: SyntaxNode, nameSpan: SyntaxNode, container?: string): Ref {
  const name = nameSpan.text;
  const spec = { name, container, span: member, nameSpan, exported: isExported(name) };
  if (member.type === "method_elem")
    return out.declare({ ...spec, kind: "method" }, () => readFunction(out, member));

  const value = readType(out, member.field("type"));
  return value === refs.scalar ? out.local(value) : out.declare({ ...spec, kind: "property" }, () => value);
}
