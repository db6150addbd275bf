import type { FactsBuilder } from "../../extract/facts-builder.ts";
import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import {
  type ClassTerm,
  emptyMembers,
  extensionKey,
  type Members,
  protocol,
  type Ref,
  refs,
  typeKey,
} from "../../terms.ts";
import { readNamedItem, specFor } from "./items.ts";
import { readItemMacro } from "./macros.ts";
import { fieldKey, heldValue, type Reader } from "./reader.ts";
import { readType, readTypeParameters } from "./types.ts";
import { bindItem } from "./uses.ts";

/** Declares a struct, an enum or a trait. `fill` adds its members and bases. */
function declareType(
  reader: Reader,
  node: SyntaxNode,
  kind: "struct" | "enum" | "interface",
  fill: (term: ClassTerm, self: Ref) => void,
): Ref {
  const { out } = reader;
  const spec = specFor(node, kind);

  const readClass = (): Ref => {
    const typeParameters = readTypeParameters(out, node);
    const term: ClassTerm = {
      kind: "class",
      name: spec.name,
      typeParameters,
      bases: [],
      members: emptyMembers(),
    };
    const ref = out.add(term);
    const instance = out.instance(ref, typeParameters);

    out.bind(typeKey("Self"), out.add({ kind: "self", of: instance }));
    fill(term, instance);
    return ref;
  };

  const declaration = out.declare(spec, () => out.scoped("sequential", readClass));
  bindItem(reader, typeKey(spec.name), declaration);
  return declaration;
}

export function readDataType(reader: Reader, node: SyntaxNode): void {
  const { out } = reader;
  const body = node.field("body");
  const isEnum = node.type === "enum_item";

  const declaration = declareType(reader, node, isEnum ? "enum" : "struct", (term, self) => {
    term.bases.push(out.builtin("Derived"));
    if (!isEnum) readFields(out, body, term.members);
    else for (const variant of body?.children ?? []) readVariant(out, variant, term, self);
  });

  // A tuple struct's name is also a function, and a unit struct's is also a value.
  const name = node.field("name")?.text ?? "";
  if (!body) bindItem(reader, name, out.local(out.instance(declaration)));
  else if (body.type === "ordered_field_declaration_list") bindItem(reader, name, declaration);
}

function readFields(out: FactsBuilder, body: SyntaxNode | undefined, members: Members): Ref[] {
  for (const field of body?.children ?? []) {
    const name = field.type === "field_declaration" ? field.field("name") : undefined;
    if (name) members[fieldKey(name.text)] = out.local(readType(out, field.field("type")));
  }

  const positional = (body?.fields("type") ?? []).map((type) => readType(out, type));
  for (const [position, type] of positional.entries()) members[position] = out.local(type);
  return positional;
}

function readVariant(out: FactsBuilder, node: SyntaxNode, owner: ClassTerm, self: Ref): void {
  if (node.type !== "enum_variant") return;

  const spec = { ...specFor(node, "variant", owner.name), exported: out.owner.fact.exported };
  const body = node.field("body");
  const members = emptyMembers();
  const positional = readFields(out, body, members);

  const symbol = out.symbol(spec);
  owner.members[spec.name] = out.declaration(symbol, body ? out.signature(positional, self) : self);
  owner.members[typeKey(spec.name)] = out.declaration(symbol, out.add({ kind: "shape", members, bases: [] }));
}

export function readTrait(reader: Reader, node: SyntaxNode): void {
  const { out } = reader;

  declareType(reader, node, "interface", (term) => {
    for (const bound of node.field("bounds")?.children ?? []) {
      const base = readType(out, bound);
      const named = out.terms[base];
      if (named?.kind !== "instance") continue;

      term.bases.push(base);
      out.site("extends", named.type, bound);
    }
    readAssociated(reader, node.field("body")?.children ?? [], term.name, term.members);
  });
}

export function readImpl(reader: Reader, node: SyntaxNode): void {
  const { out } = reader;
  readTypeParameters(out, node);

  const type = node.field("type");
  const target = readType(out, type);
  const name = /^(?:&(?:'\w+ )?(?:mut )?|dyn )?(?:\w+::)*(\w+)/.exec(type?.text ?? "")?.[1] ?? "impl";
  const traitName = node.field("trait");
  const trait = traitName && readType(out, traitName);
  const members = emptyMembers();

  out.bind(typeKey("Self"), target);
  readAssociated(reader, node.field("body")?.children ?? [], name, members);
  if (traitName && trait !== undefined) noteTrait(out, traitName, trait, name, members);
  out.share(extensionKey(name), out.add({ kind: "extension", target, trait, members }));
}

function readAssociated(reader: Reader, nodes: SyntaxNode[], container: string, members: Members): void {
  for (const node of nodes) {
    const inner = node.type === "expression_statement" ? (node.children[0] ?? node) : node;
    if (inner.type === "macro_invocation") {
      readItemMacro(reader, inner, (_, items) => readAssociated(reader, items, container, members));
    }

    const found = readNamedItem(reader, node, { container });
    if (found) members[found[0]] = found[1];
  }
}

function noteTrait(
  out: FactsBuilder,
  span: SyntaxNode,
  trait: Ref,
  typeName: string,
  members: Members,
): void {
  for (const [name, method] of Object.entries(members)) out.overrides(method, out.member(trait, name), span);

  const named = out.terms[trait];
  out.later(() => {
    const implementer =
      out.symbolOf(out.scope.visible(typeKey(typeName)) ?? refs.unknown) ?? out.symbols.module;
    if (named?.kind === "instance") out.inside(implementer, () => out.site("implements", named.type, span));
  });

  const { deref, next, index } = members;
  if (deref !== undefined) members[protocol.pointee] = out.local(out.result(deref));
  if (next !== undefined) members[protocol.element] = out.member(out.result(next), heldValue);
  if (index !== undefined) members[protocol.index] = out.local(out.result(index));
}
