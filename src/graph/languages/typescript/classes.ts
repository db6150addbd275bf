import type { Class, ClassElement, MethodDefinition } from "oxc-parser";
import type { Declared, SymbolSpec } from "../../extract/symbol-list.ts";
import { type ClassTerm, emptyMembers, type Members, protocol, type Ref, typeKey } from "../../terms.ts";
import { readDecorators } from "./calls.ts";
import { readExpression } from "./expressions.ts";
import { type FunctionContext, readFunction, readOverloadable } from "./functions.ts";
import type { Reader, Receiver } from "./reader.ts";
import { readStatements } from "./statements.ts";
import { isFunctionLiteral, keyName, type NodeOf, pathOf } from "./syntax.ts";
import { readAnnotation, readEntity, readType, readTypeArguments, readTypeParameters } from "./types.ts";

interface OpenClass {
  term: ClassTerm & { statics: Members };
  symbol: Declared;
  instance: Receiver;
  static: Receiver;
  /** The base class and the implemented interfaces, whose methods this class may override. */
  contract: Ref | undefined;
}

export function readClassExpression(reader: Reader, node: Class): Ref {
  const { out } = reader;
  const name = node.id?.name;

  return reader.block(() => {
    const isNamedByOwner =
      out.owner.fact.kind === "class" && out.owner.fact.endLine === out.lines.lineAt(node.end - 1);
    const spec = { name: name ?? "(class)", kind: "class", span: node, nameSpan: node.id ?? node } as const;
    const symbol = isNamedByOwner ? out.owner : out.symbol({ ...spec, bodyStart: node.body.start });
    const declaration = out.declaration(symbol, readClass(reader, node, symbol));

    if (name) for (const key of [name, typeKey(name)]) reader.bind(key, declaration);
    return declaration;
  });
}

export function readClass(reader: Reader, node: Class, symbol: Declared): Ref {
  const { out } = reader;
  const { shortName: name } = symbol.fact;

  return out.inside(symbol, () =>
    reader.block(() => {
      readDecorators(reader, node.decorators);
      const typeParameters = readTypeParameters(reader, node.typeParameters);
      const bases = readBase(reader, node);
      const members = emptyMembers();
      const term = { kind: "class", name, typeParameters, bases, members, statics: emptyMembers() } as const;
      const ref = out.add(term);

      const contracts = [...bases, ...readHeritage(reader, node.implements ?? [], "implements")];
      const self = out.add({ kind: "self", of: out.instance(ref, typeParameters) });
      const open: OpenClass = {
        term,
        symbol,
        instance: { value: self, fields: { members, container: name } },
        static: { value: ref },
        contract: contracts.length > 0 ? out.intersection(contracts) : undefined,
      };

      for (const element of node.body.body) readElement(reader, element, open);
      return ref;
    }),
  );
}

function readBase(reader: Reader, { superClass, superTypeArguments }: Class): Ref[] {
  if (!superClass) return [];

  const base = pathOf(superClass)
    ? readEntity(reader, superClass, false)
    : readExpression(reader, superClass);
  reader.out.site("extends", base, superClass);
  return [reader.out.instance(base, readTypeArguments(reader, superTypeArguments))];
}

export function readHeritage(
  reader: Reader,
  nodes: NodeOf<"TSClassImplements" | "TSInterfaceHeritage">[],
  kind: "extends" | "implements",
): Ref[] {
  return nodes.map((node) => {
    const type = readEntity(reader, node.expression, true);
    reader.out.site(kind, type, node);
    return reader.out.instance(type, readTypeArguments(reader, node.typeArguments));
  });
}

function readElement(reader: Reader, node: ClassElement, open: OpenClass): void {
  const { out } = reader;

  if (node.type === "StaticBlock") {
    reader.withReceiver(open.static, () => reader.block(() => readStatements(reader, node.body)));
    return;
  }
  const members = node.static ? open.term.statics : open.term.members;
  if (node.type === "TSIndexSignature") {
    members[protocol.index] = out.local(readType(reader, node.typeAnnotation.typeAnnotation));
    return;
  }

  if (node.computed) readExpression(reader, node.key);
  readDecorators(reader, node.decorators);

  const name = keyName(node.key, node.computed) ?? `[${out.source.slice(node.key.start, node.key.end)}]`;
  const exported = open.symbol.fact.exported && node.accessibility !== "private" && !name.startsWith("#");
  const spec = { name, container: open.term.name, span: node, nameSpan: node.key, exported };

  reader.withReceiver(node.static ? open.static : open.instance, () => {
    if ("kind" in node) readMethod(reader, node, { ...spec, kind: "method" }, open, members);
    else members[name] = readField(reader, node, spec, open);
  });
}

function readMethod(
  reader: Reader,
  node: MethodDefinition,
  spec: SymbolSpec,
  open: OpenClass,
  members: Members,
): void {
  const { out, receiver } = reader;
  const { name } = spec;

  if (node.kind === "constructor") {
    const context = { receiver, onProperty: parameterProperties(reader, open) };
    const { statics } = open.term;
    const earlier = statics[protocol.construct];
    const declaration = readOverloadable(
      reader,
      node.value,
      earlier,
      { ...spec, kind: "constructor" },
      context,
    );

    statics[protocol.construct] = declaration;
    if (earlier === undefined) out.site("initialized_by", declaration, node.key);
  } else if (node.kind === "method") {
    const earlier = members[name];
    members[name] = readOverloadable(reader, node.value, earlier, spec, { receiver });
    if (earlier === undefined && !node.static) noteOverride(reader, open, spec, members[name]);
  } else {
    const accessor = out.declare({ ...spec, kind: "property", bodyStart: node.value.body?.start }, () =>
      out.result(readFunction(reader, node.value, { receiver })),
    );
    if (node.kind === "get") members[name] = accessor;
  }
}

function parameterProperties(reader: Reader, open: OpenClass): FunctionContext["onProperty"] {
  return ({ parameter }, value) => {
    const id = parameter.type === "AssignmentPattern" ? parameter.left : parameter;
    if (id.type !== "Identifier") return;

    const spec = {
      name: id.name,
      kind: "property",
      container: open.term.name,
      span: id,
      nameSpan: id,
    } as const;
    open.term.members[id.name] = reader.out.declare(spec, () => value);
  };
}

type Field = Exclude<ClassElement, { type: "StaticBlock" | "TSIndexSignature" } | MethodDefinition>;

function readField(reader: Reader, node: Field, spec: Omit<SymbolSpec, "kind">, open: OpenClass): Ref {
  const { out } = reader;
  const { value } = node;
  const isMethod = isFunctionLiteral(value);
  const bodyStart = isMethod ? value.body?.start : undefined;

  const declaration = out.declare({ ...spec, kind: isMethod ? "method" : "property", bodyStart }, () => {
    const declared = readAnnotation(reader, node.typeAnnotation);
    const initial = value ? readExpression(reader, value, declared) : undefined;
    return declared ?? initial ?? reader.evolve();
  });

  if (isMethod && !node.static) noteOverride(reader, open, spec, declaration);
  return declaration;
}

function noteOverride(
  { out }: Reader,
  { contract }: OpenClass,
  spec: Omit<SymbolSpec, "kind">,
  method: Ref,
): void {
  if (contract !== undefined) out.overrides(method, out.member(contract, spec.name), spec.nameSpan);
}
