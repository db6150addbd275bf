import type { ModuleExportName, Node } from "oxc-parser";
import { protocol, type Ref, typeKey } from "../../terms.ts";
import { kindOfValue } from "./assignments.ts";
import { readDeclaration } from "./declarations.ts";
import { readExpression } from "./expressions.ts";
import type { Reader } from "./reader.ts";
import { type NodeOf, pathOf } from "./syntax.ts";
import { readEntity } from "./types.ts";

/** A name that is imported or exported may be a value, a type or both. */
const meanings = [(name: string): string => name, typeKey];

/** Reads the node if it is an import or an export. */
export function readModuleStatement(reader: Reader, node: Node): boolean {
  const { out, namespace } = reader;

  switch (node.type) {
    case "ImportDeclaration":
      readImport(reader, node);
      return true;
    case "TSImportEqualsDeclaration": {
      const target = node.moduleReference;
      const isModule = target.type === "TSExternalModuleReference";
      const value = isModule
        ? imported(reader, target.expression.value, node)
        : readEntity(reader, target, false);
      for (const key of meanings) reader.bind(key(node.id.name), out.alias(value));
      return true;
    }
    case "ExportNamedDeclaration":
      readNamedExport(reader, node);
      return true;
    case "ExportAllDeclaration": {
      const module = imported(reader, node.source.value, node);
      if (node.exported) namespace.names[nameOf(node.exported)] = out.alias(module);
      else namespace.stars.push(module);
      return true;
    }
    case "ExportDefaultDeclaration":
      readDefaultExport(reader, node);
      return true;
    case "TSExportAssignment":
      namespace.names[protocol.wholeModule] = out.alias(readExpression(reader, node.expression));
      return true;
    default:
      return false;
  }
}

function imported({ out }: Reader, specifier: string, statement: Node): Ref {
  const module = out.module(specifier);
  out.site("imports", module, statement);
  return module;
}

function nameOf(node: ModuleExportName): string {
  return node.type === "Literal" ? node.value : node.name;
}

function readImport(reader: Reader, node: NodeOf<"ImportDeclaration">): void {
  const { out } = reader;
  const module = imported(reader, node.source.value, node);

  for (const specifier of node.specifiers) {
    const local = specifier.local.name;
    if (specifier.type === "ImportNamespaceSpecifier") {
      reader.bind(local, out.alias(module));
      continue;
    }

    const name = specifier.type === "ImportSpecifier" ? nameOf(specifier.imported) : "default";
    for (const key of meanings) {
      // A local declaration wins over the meaning that an import turns out not to have.
      if (!out.scope.names.has(key(local))) reader.bind(key(local), out.alias(out.member(module, key(name))));
    }
  }
}

function readNamedExport(reader: Reader, node: NodeOf<"ExportNamedDeclaration">): void {
  const { out, namespace } = reader;

  if (node.declaration) {
    const keys = readDeclaration(reader, node.declaration, true) ?? [];
    for (const key of keys) namespace.names[key] = out.name(key);
    return;
  }

  const module = node.source ? imported(reader, node.source.value, node) : undefined;
  for (const { local, exported } of node.specifiers) {
    if (module === undefined) exportLocal(reader, nameOf(local), nameOf(exported));
    else
      for (const key of meanings)
        namespace.names[key(nameOf(exported))] ??= out.member(module, key(nameOf(local)));
  }
}

function exportLocal({ out, namespace }: Reader, local: string, exported: string): void {
  out.later(() => {
    for (const key of meanings) {
      const declaration = out.scope.visible(key(local));
      if (declaration === undefined) continue;

      namespace.names[key(exported)] = declaration;
      const symbol = out.symbolOf(declaration);
      if (symbol) symbol.fact.exported = true;
    }
  });
}

function readDefaultExport(reader: Reader, node: NodeOf<"ExportDefaultDeclaration">): void {
  const { out, namespace } = reader;
  const { declaration: value } = node;

  const keys = value.type === "Identifier" ? [value.name] : readDeclaration(reader, value, true);
  if (keys?.[0] !== undefined) exportLocal(reader, keys[0].replace(/^:/, ""), "default");
  else if (pathOf(value) !== undefined) namespace.names.default = readExpression(reader, value);
  else {
    const kind = value.type === "TSInterfaceDeclaration" ? "interface" : kindOfValue(value, false);
    const spec = { name: "default", kind, span: node, nameSpan: node, exported: true } as const;
    namespace.names.default = out.declare(spec, () => readExpression(reader, value));
  }
}
