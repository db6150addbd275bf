import type {
  BindingIdentifier,
  Class,
  Function as FunctionNode,
  Node,
  VariableDeclarator,
} from "oxc-parser";
import type { SymbolSpec } from "../../extract/symbol-list.ts";
import type { SymbolKind } from "../../facts.ts";
import { emptyMembers, type NamespaceTerm, protocol, type Ref, refs, typeKey } from "../../terms.ts";
import { kindOfValue, prototypeMembers } from "./assignments.ts";
import { readClass, readHeritage } from "./classes.ts";
import { readExpression } from "./expressions.ts";
import { addOverload, readOverloadable } from "./functions.ts";
import { bindPattern } from "./patterns.ts";
import type { Reader, Receiver } from "./reader.ts";
import { readStatements } from "./statements.ts";
import { isFunctionLiteral, type NodeOf, pathOf, uncast } from "./syntax.ts";
import { readAnnotation, readType, readTypeMembers, readTypeParameters } from "./types.ts";

/** Reads the node if it is a declaration, and gives the names that it binds. */
export function readDeclaration(reader: Reader, node: Node, exported = false): string[] | undefined {
  const specFor = (id: BindingIdentifier | null, kind: SymbolKind): SymbolSpec => {
    return { name: id?.name ?? "default", kind, span: node, nameSpan: id ?? node, exported };
  };

  switch (node.type) {
    case "VariableDeclaration":
      return readVariables(reader, node, { exported });
    case "FunctionDeclaration":
    case "TSDeclareFunction":
      return readFunctionDeclaration(reader, node, specFor(node.id, functionKind(reader, node.id?.name)));
    case "ClassDeclaration":
      return readClassDeclaration(reader, node, specFor(node.id, "class"));
    case "TSInterfaceDeclaration":
      return readInterface(reader, node, specFor(node.id, "interface"));
    case "TSTypeAliasDeclaration":
      return readTypeAlias(reader, node, specFor(node.id, "type"));
    case "TSEnumDeclaration":
      return readEnum(reader, node, specFor(node.id, "enum"));
    case "TSModuleDeclaration":
      if (node.id.type === "Identifier" && !node.global)
        return readNamespace(reader, node, specFor(node.id, "namespace"));
      readNamespaceBody(reader, node);
      return [];
    default:
      return undefined;
  }
}

function functionKind({ out }: Reader, name = ""): SymbolKind {
  return /^[A-Z]/.test(name) && out.path.endsWith("x") ? "component" : "function";
}

function readFunctionDeclaration(reader: Reader, node: FunctionNode, spec: SymbolSpec): string[] {
  const { name } = spec;
  const receiver = reader.isJavaScript && /^[A-Z]/.test(name) ? constructed(reader, name) : undefined;

  reader.bind(name, readOverloadable(reader, node, reader.out.scope.names.get(name), spec, { receiver }));
  return [name];
}

/** `this` in a constructor function. */
function constructed(reader: Reader, name: string): Receiver {
  const value = reader.out.add({ kind: "call", callee: reader.out.name(name), args: [], constructs: true });
  return { value, fields: { members: prototypeMembers(reader, name), container: name } };
}

function readClassDeclaration(reader: Reader, node: Class, spec: SymbolSpec): string[] {
  const { out } = reader;
  const symbol = out.symbol({ ...spec, bodyStart: node.body.start });
  const value = readClass(reader, node, symbol);

  // An interface of the same name adds to the class.
  const merged = out.scope.names.get(typeKey(spec.name));
  const term = out.terms[value];
  if (merged !== undefined && out.termOf(merged)?.kind === "class" && term?.kind === "class") {
    term.bases.push(out.instance(merged, term.typeParameters));
  }

  const declaration = out.declaration(symbol, value);
  return [spec.name, typeKey(spec.name)].map((key) => {
    reader.bind(key, declaration);
    return key;
  });
}

function readInterface(reader: Reader, node: NodeOf<"TSInterfaceDeclaration">, spec: SymbolSpec): string[] {
  const { out } = reader;
  const key = typeKey(spec.name);
  const earlier = out.termOf(out.scope.names.get(key));

  const declaration = out.declare({ ...spec, bodyStart: node.body.start }, () =>
    reader.block(() => {
      const ref = out.reserve();
      const typeParameters = readTypeParameters(reader, node.typeParameters);
      const bases = readHeritage(reader, node.extends, "extends");
      const self = out.add({ kind: "self", of: out.instance(ref, typeParameters) });
      const members = reader.withReceiver({ value: self }, () => readTypeMembers(reader, node.body.body));

      if (earlier?.kind === "class") earlier.bases.push(out.instance(ref, earlier.typeParameters));
      return out.fill(ref, { kind: "class", name: spec.name, typeParameters, bases, members });
    }),
  );

  if (earlier?.kind !== "class") reader.bind(key, declaration);
  return [key];
}

function readTypeAlias(reader: Reader, node: NodeOf<"TSTypeAliasDeclaration">, spec: SymbolSpec): string[] {
  const { out } = reader;
  const declaration = out.declare(spec, () =>
    reader.block(() => {
      const typeParameters = readTypeParameters(reader, node.typeParameters);
      return out.add({ kind: "typeAlias", typeParameters, value: readType(reader, node.typeAnnotation) });
    }),
  );

  reader.bind(typeKey(spec.name), declaration);
  return [typeKey(spec.name)];
}

function readEnum(reader: Reader, node: NodeOf<"TSEnumDeclaration">, spec: SymbolSpec): string[] {
  const keys = [spec.name, typeKey(spec.name)];
  const declaration = reader.out.declare(spec, () => {
    for (const { initializer } of node.body.members) if (initializer) readExpression(reader, initializer);
    return refs.scalar;
  });

  for (const key of keys) reader.bind(key, declaration);
  return keys;
}

function readNamespace(reader: Reader, node: NodeOf<"TSModuleDeclaration">, spec: SymbolSpec): string[] {
  const { out } = reader;
  const symbol = out.symbol(spec);
  const value = out.inside(symbol, () => readNamespaceBody(reader, node));

  if (!addOverload(reader, out.scope.names.get(spec.name), value)) {
    reader.bind(spec.name, out.declaration(symbol, value));
  }
  return [spec.name];
}

function readNamespaceBody(reader: Reader, node: NodeOf<"TSModuleDeclaration">): Ref {
  const { out } = reader;
  const outer = reader.namespace;
  const namespace: NamespaceTerm = { kind: "namespace", names: emptyMembers(), stars: [] };

  reader.namespace = namespace;
  reader.block(() => {
    reader.topScope = out.scope;
    readStatements(reader, node.body?.body ?? []);
    if (node.declare || reader.isAmbient) exportAll(reader);
  });
  reader.topScope = out.scope;
  reader.namespace = outer;
  return out.add(namespace);
}

/** In an ambient namespace or a declaration file, a name is visible without `export`. */
export function exportAll({ out, namespace }: Reader): void {
  for (const [name, declaration] of out.scope.names) namespace.names[name] ??= declaration;
}

interface VariableOptions {
  exported?: boolean;
  /** The value of a loop's variable. */
  element?: Ref;
}

export function readVariables(
  reader: Reader,
  node: NodeOf<"VariableDeclaration">,
  options: VariableOptions,
): string[] {
  const names: string[] = [];

  for (const declarator of node.declarations) {
    const span = node.declarations.length === 1 ? node : declarator;
    names.push(...readVariable(reader, declarator, { ...options, span, isConstant: node.kind === "const" }));
  }
  if (node.kind === "var") for (const name of names) reader.hoist(name);
  return names;
}

function readVariable(
  reader: Reader,
  { id, init }: VariableDeclarator,
  { exported, element, span, isConstant }: VariableOptions & { span: Node; isConstant: boolean },
): string[] {
  const { out } = reader;
  const readValue = (): Ref => {
    const declared = readAnnotation(reader, id.typeAnnotation);
    const initial = init ? readExpression(reader, init, declared) : element;
    if (declared !== undefined) return out.declaredAs(declared, initial);
    return initial === undefined || initial === refs.nothing ? reader.evolve() : initial;
  };

  const isImport = init !== null && isImported(init);
  const isTop = out.scope === reader.topScope && !isImport;
  if (id.type !== "Identifier") {
    const names: string[] = [];
    bindPattern(reader, id, readValue(), (name, value, isProperty) => {
      names.push(name.name);
      if (!isTop) return isProperty ? out.alias(value) : out.local(value);

      const symbol = out.symbol({ name: name.name, kind: "variable", span, nameSpan: name, exported });
      return out.declaration(symbol, value, isProperty);
    });
    return names;
  }

  const kind = kindOfValue(init, false);
  const isAlias =
    isImport || (isConstant && !id.typeAnnotation && init !== null && pathOf(init) !== undefined);
  if (!isTop && kind === "variable") {
    reader.bind(id.name, isAlias ? out.alias(readValue()) : out.local(readValue()));
    return [id.name];
  }

  const literal = init && uncast(init);
  const symbol = out.symbol({
    name: id.name,
    kind: kind === "function" ? functionKind(reader, id.name) : kind,
    span,
    nameSpan: id,
    bodyStart: isFunctionLiteral(literal) ? literal.body?.start : undefined,
    exported,
  });
  reader.bind(id.name, out.declaration(symbol, out.inside(symbol, readValue), isAlias));

  // In `var app = (module.exports = {})`, what is later added to `app` is exported too.
  if (init && exportsNewObject(init)) out.exports.names[protocol.wholeModule] = out.name(id.name);
  return [id.name];
}

/** `require("x")`, `require("x").y` or `await import("x")`. */
function isImported(node: Node): boolean {
  if (node.type === "MemberExpression") return isImported(node.object);
  if (node.type === "AwaitExpression") return node.argument.type === "ImportExpression";
  return node.type === "CallExpression" && pathOf(node.callee) === "require";
}

function exportsNewObject(node: Node): boolean {
  if (node.type !== "AssignmentExpression" || !/^(module\.)?exports$/.test(pathOf(node.left) ?? ""))
    return false;
  return node.right.type === "ObjectExpression" || exportsNewObject(node.right);
}
