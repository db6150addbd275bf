import type { FactsBuilder } from "../../extract/facts-builder.ts";
import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { type Ref, refs, typeKey } from "../../terms.ts";

/** A term for a value of the type. References and pointers are seen through. */
export function readType(out: FactsBuilder, node: SyntaxNode | undefined): Ref {
  const read = (child: SyntaxNode | undefined): Ref => readType(out, child);

  switch (node?.type) {
    case "primitive_type":
      return refs.scalar;
    case "unit_type":
    case "never_type":
      return refs.nothing;
    case "type_identifier":
    case "scoped_type_identifier":
    case "scoped_identifier":
    case "identifier":
      return out.instance(out.mention(readPath(out, node, true), node));
    case "generic_type":
    case "generic_type_with_turbofish": {
      const name = node.field("type") ?? node;
      return out.instance(out.mention(readPath(out, name, true), name), readTypeArguments(out, node));
    }
    case "reference_type":
    case "pointer_type":
    case "type_binding":
    case "higher_ranked_trait_bound":
      return read(node.field("type"));
    case "dynamic_type":
    case "abstract_type":
      return read(node.field("trait"));
    case "bounded_type":
    case "trait_bounds":
      return out.intersection(node.children.map(read).filter((bound) => bound !== refs.unknown));
    case "tuple_type":
      return out.tuple(node.children.map(read));
    case "array_type":
      return out.builtin("Array", read(node.field("element")));
    case "function_type":
      return out.signature(
        node.field("parameters")?.children.map(read) ?? [],
        read(node.field("return_type")),
      );
    case "bracketed_type":
    case "qualified_type":
      return read(node.children[0]);
    default:
      return refs.unknown;
  }
}

export function readTypeArguments(out: FactsBuilder, node: SyntaxNode): Ref[] {
  const given = node.field("type_arguments")?.children ?? [];
  return given.filter(({ type }) => type !== "lifetime").map((argument) => readType(out, argument));
}

/** A path such as `a::b::C`. Every part but the last names a module or a type. */
export function readPath(out: FactsBuilder, node: SyntaxNode, isType: boolean): Ref {
  const key = (name: string): string => (isType ? typeKey(name) : name);

  switch (node.type) {
    case "crate":
      return out.module("crate");
    case "self":
      return isType ? out.scope.namespace : out.name("self");
    case "super":
      return out.member(out.scope.namespace, typeKey("super"));
    case "scoped_identifier":
    case "scoped_type_identifier": {
      const path = node.field("path");
      const name = node.field("name")?.text ?? "";
      return path ? out.member(readPath(out, path, true), key(name)) : out.module(name);
    }
    case "identifier":
    case "type_identifier":
      return out.name(node.text === "Self" ? typeKey("Self") : key(node.text));
    default:
      return readType(out, node);
  }
}

/** Binds an item's type parameters in the present scope, with the bounds of its `where` clause. */
export function readTypeParameters(out: FactsBuilder, node: SyntaxNode): Ref[] {
  const predicates = node.child("where_clause")?.children ?? [];
  const declared = (node.field("type_parameters")?.children ?? [])
    .filter(({ type }) => type !== "lifetime_parameter")
    .map((parameter) => {
      const name = parameter.field("name")?.text ?? "";
      return { parameter, name, ref: out.bind(typeKey(name), out.reserve()) };
    });

  return declared.map(({ parameter, name, ref }) => {
    const clauses = [parameter, ...predicates.filter((predicate) => predicate.field("left")?.text === name)];
    const bounds = clauses
      .flatMap((clause) => clause.field("bounds") ?? [])
      .map((bound) => readType(out, bound));
    return out.fill(ref, { kind: "typeParameter", constraint: out.intersection(bounds) });
  });
}
