import { cached } from "../../cached.ts";
import { Scope } from "../../extract/scope.ts";
import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { type ClassTerm, emptyMembers, type Members, protocol, type Ref, refs } from "../../terms.ts";
import { isPublic } from "./assignments.ts";
import { readCallee, readExpression } from "./expressions.ts";
import { docstring, readDecorators } from "./functions.ts";
import type { Attribute, OpenClass, Reader } from "./reader.ts";
import { readBlock } from "./statements.ts";
import { readType, readTypeParameters } from "./types.ts";

const typingBase = /^(\w+\.)?(Generic|Protocol|ABC|object)$/;

export function readClassDefinition(reader: Reader, node: SyntaxNode, whole: SyntaxNode): void {
  const { out } = reader;
  const nameSpan = node.field("name") ?? node;
  const name = nameSpan.text;
  const bodyStart = (node.field("superclasses") ?? nameSpan).end;
  const exported = isPublic(name) && out.scope === out.fileScope;
  const spec = {
    name,
    kind: "class",
    span: whole,
    nameSpan,
    bodyStart,
    exported,
    doc: docstring(node),
  } as const;
  const outer = out.scope === reader.class?.scope ? reader.class.outer : out.scope;

  const declaration = out.declare(spec, () => {
    if (whole !== node) readDecorators(reader, whole.children.slice(0, -1));
    return readClass(reader, node, name, outer);
  });
  reader.bind(name, declaration);
}

function readClass(reader: Reader, node: SyntaxNode, name: string, surrounding: Scope): Ref {
  const { out, class: outerClass, selfName } = reader;
  const outer = new Scope("items", surrounding);
  const typeParameters = out.within(outer, () => readTypeParameters(reader, node.field("type_parameters")));

  const term: ClassTerm = { kind: "class", name, typeParameters, bases: [], members: emptyMembers() };
  out.within(typeParameters.length > 0 ? outer : out.scope, () => {
    for (const base of node.field("superclasses")?.children ?? []) readBase(reader, base, term);
  });

  const ref = out.add(term);
  const self = out.add({ kind: "self", of: out.instance(ref, term.typeParameters) });
  const open: OpenClass = { name, self, outer, scope: new Scope("sequential", outer), attributes: [] };

  reader.class = open;
  out.within(open.scope, () => readBlock(reader, node.field("body")));
  reader.class = outerClass;
  reader.selfName = selfName;

  for (const [key, declaration] of open.scope.names) term.members[key] = declaration;
  addAttributes(reader, open, term.members);
  addProtocols(reader, term.members);
  return ref;
}

function readBase(reader: Reader, node: SyntaxNode, term: ClassTerm): void {
  const { out } = reader;
  if (node.type === "keyword_argument") {
    readExpression(reader, node.field("value"));
    return;
  }

  const [name = node, ...given] = node.type === "subscript" ? node.children : [node];
  const typeArgs = given.map((argument) => readType(reader, argument));
  if (typingBase.test(name.text)) {
    if (typeArgs.length > 0) term.typeParameters = typeArgs;
    return;
  }

  const base = readCallee(reader, name);
  out.site("extends", base, node);
  term.bases.push(out.instance(base, typeArgs));
  if (term.typeParameters.length === 0) term.typeParameters = typeArgs;
}

/** An attribute has its annotated type, or else any value that a method or a base class gives it. */
function addAttributes(reader: Reader, open: OpenClass, members: Members): void {
  const { out } = reader;
  const byName = new Map<string, Attribute[]>();
  for (const attribute of open.attributes) cached(byName, attribute.name.text, () => []).push(attribute);

  for (const [name, assignments] of byName) {
    const declared = assignments.find((assignment) => assignment.isDeclared);
    const values = assignments.map((assignment) => out.local(assignment.value));
    const earlier = out.terms[members[name] ?? refs.unknown];

    if (earlier?.kind === "declaration") {
      if (earlier.value === refs.nothing) earlier.value = declared?.value ?? out.union(values);
      else reader.widen(members[name], values);
    } else if (members[name] === undefined) {
      const inherited = out.member(out.add({ kind: "super", of: open.self }), name);
      const span = (assignments[0] as Attribute).name;
      const spec = { name, container: open.name, span, nameSpan: span, exported: isPublic(name), doc: "" };
      members[name] = out.declare(
        { ...spec, kind: "property" },
        () => declared?.value ?? out.union([...values, inherited]),
      );
    }
  }
}

/** Ties special methods to the syntax that calls them. */
function addProtocols({ out }: Reader, members: Members): void {
  const { __init__: init, __getitem__: item, __iter__: iterate, __next__: next } = members;

  if (init !== undefined) members[protocol.construct] = init;
  if (item !== undefined) members[protocol.index] = out.local(out.result(item));

  if (next !== undefined) members[protocol.element] = out.local(out.result(next));
  else if (iterate !== undefined)
    members[protocol.element] = out.member(out.result(iterate), protocol.element);
}
