import { Scope } from "../../extract/scope.ts";
import type { SymbolSpec } from "../../extract/symbol-list.ts";
import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import type { SymbolKind } from "../../facts.ts";
import { emptyMembers, type NamespaceTerm, type Ref, refs, typeKey } from "../../terms.ts";
import { readExpression } from "./expressions.ts";
import { readFunction } from "./functions.ts";
import { macroKey, readItemMacro } from "./macros.ts";
import type { Reader } from "./reader.ts";
import { readDataType, readImpl, readTrait } from "./type-items.ts";
import { readType, readTypeParameters } from "./types.ts";
import { bindItem, readExternCrate, readUse } from "./uses.ts";

export function isItem({ type }: SyntaxNode): boolean {
  return type.endsWith("_item") || type === "use_declaration" || type === "macro_definition";
}

export function readItems(reader: Reader, nodes: SyntaxNode[]): void {
  let attributes = "";

  for (const node of nodes) {
    if (node.type === "attribute_item") attributes += node.text;
    else {
      readItem(reader, node, attributes);
      attributes = "";
    }
  }
}

export function specFor(node: SyntaxNode, kind: SymbolKind, container?: string): SymbolSpec {
  const nameSpan = node.field("name") ?? node;
  const exported = node.child("visibility_modifier") !== undefined;
  return {
    name: nameSpan.text,
    kind,
    container,
    span: node,
    nameSpan,
    bodyStart: node.field("body")?.start,
    exported,
  };
}

function readItem(reader: Reader, node: SyntaxNode, attributes: string): void {
  const { out } = reader;

  switch (node.type) {
    case "use_declaration":
      readUse(reader, node, node.field("argument"));
      break;
    case "extern_crate_declaration":
      readExternCrate(reader, node);
      break;
    case "mod_item":
      readModule(reader, node, attributes);
      break;
    case "struct_item":
    case "union_item":
    case "enum_item":
      readDataType(reader, node);
      break;
    case "trait_item":
      readTrait(reader, node);
      break;
    case "impl_item":
      out.scoped("sequential", () => readImpl(reader, node));
      break;
    case "macro_definition": {
      const spec = specFor(node, "function");
      out.bind(
        macroKey(spec.name),
        out.declare(spec, () => refs.unknown),
      );
      break;
    }
    case "macro_invocation":
      readItemMacro(reader, node);
      break;
    case "expression_statement":
      readItems(reader, node.children);
      break;
    case "foreign_mod_item":
      readItems(reader, node.field("body")?.children ?? []);
      break;
    default: {
      const found = readNamedItem(reader, node, { isTest: /\btest\s*[\](]/.test(attributes) });
      if (found) bindItem(reader, ...found);
      else if (!node.type.endsWith("attribute_item")) readExpression(reader, node);
    }
  }
}

/** Reads a function, a constant or a type alias, and gives its key and declaration. */
export function readNamedItem(
  reader: Reader,
  node: SyntaxNode,
  { container, isTest = false }: { container?: string; isTest?: boolean },
): [string, Ref] | undefined {
  const { out } = reader;

  switch (node.type) {
    case "function_item":
    case "function_signature_item": {
      const spec = {
        ...specFor(node, isTest ? "test" : container ? "method" : "function", container),
        test: isTest,
      };
      return [spec.name, out.declare(spec, () => readFunction(reader, node))];
    }
    case "const_item":
    case "static_item": {
      const spec = specFor(node, "variable", container);
      const readConstant = (): Ref => {
        readExpression(reader, node.field("value"));
        return readType(out, node.field("type"));
      };
      return [spec.name, out.declare(spec, readConstant)];
    }
    case "type_item":
    case "associated_type": {
      const spec = specFor(node, "type", container);
      const readAlias = (): Ref => {
        const typeParameters = readTypeParameters(out, node);
        const value = readType(out, node.field("type") ?? node.field("bounds"));
        return out.add({ kind: "typeAlias", typeParameters, value });
      };
      return [typeKey(spec.name), out.declare(spec, () => out.scoped("sequential", readAlias))];
    }
    default:
      return undefined;
  }
}

function readModule(reader: Reader, node: SyntaxNode, attributes: string): void {
  const { out, modules } = reader;
  const spec = { ...specFor(node, "namespace"), test: /cfg\((all\()?test\b/.test(attributes) };
  const body = node.field("body");

  if (!body) {
    const path = /\bpath\s*=\s*"([^"]+)"/.exec(attributes)?.[1];
    const module = out.module(path ? `path ${path}` : `mod ${[...modules, spec.name].join("/")}`);
    out.site("imports", module, node);
    bindItem(reader, typeKey(spec.name), out.alias(module));
    return;
  }

  const namespace: NamespaceTerm = { kind: "namespace", names: emptyMembers(), stars: [] };
  const ref = out.add(namespace);
  const parent = out.scope.namespace;
  const scope = new Scope("hoisted", undefined, ref);
  for (const [key, macro] of out.scope.names) if (key.endsWith("!")) scope.names.set(key, macro);

  const declaration = out.declare(spec, () => {
    out.within(scope, () =>
      readNamespace({ ...reader, modules: [...modules, spec.name] }, body, namespace, parent),
    );
    return ref;
  });
  bindItem(reader, typeKey(spec.name), declaration);
}

/** Reads the items of a file or an inline module into its namespace. */
export function readNamespace(reader: Reader, body: SyntaxNode, namespace: NamespaceTerm, parent: Ref): void {
  readItems(reader, body.children);

  for (const [key, declaration] of reader.out.scope.names) namespace.names[key] = declaration;
  namespace.names[typeKey("super")] = parent;
}
