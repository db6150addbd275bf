import type { FactsBuilder } from "../../extract/facts-builder.ts";
import type { SymbolSpec } from "../../extract/symbol-list.ts";
import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import type { SymbolKind } from "../../facts.ts";
import { emptyMembers, extensionKey, fallbackKey, type Ref, refs } from "../../terms.ts";
import { needsCustomTag } from "./build-tags.ts";
import { readValues } from "./expressions.ts";
import { readFunction } from "./functions.ts";
import { isExported, readMembers, readType, readTypeParameters } from "./types.ts";

const testName = /^(Test|Benchmark|Fuzz|Example)/;

/** Reads the node if it is a declaration. */
export function readDeclaration(out: FactsBuilder, node: SyntaxNode): boolean {
  switch (node.type) {
    case "import_declaration":
    case "import_spec_list":
    case "type_declaration":
    case "var_declaration":
    case "var_spec_list":
      for (const child of node.children) readDeclaration(out, child);
      return true;
    case "import_spec":
      readImport(out, node);
      return true;
    case "function_declaration": {
      const spec = specFor(node, "function");
      if (out.path.endsWith("_test.go") && testName.test(spec.name)) spec.kind = "test";
      bind(
        out,
        spec.name,
        out.declare(spec, () => readFunction(out, node)),
      );
      return true;
    }
    case "method_declaration":
      out.scoped("sequential", () => readMethod(out, node));
      return true;
    case "type_spec":
    case "type_alias":
      readTypeDeclaration(out, node);
      return true;
    case "var_spec":
      readVariables(out, node, node.field("type"));
      return true;
    case "const_declaration":
      readConstants(out, node);
      return true;
    default:
      return false;
  }
}

function specFor(node: SyntaxNode, kind: SymbolKind, nameSpan = node.field("name") ?? node): SymbolSpec {
  const name = nameSpan.text;
  return {
    name,
    kind,
    span: node,
    nameSpan,
    bodyStart: node.field("body")?.start,
    exported: isExported(name),
  };
}

function bind(out: FactsBuilder, name: string, declaration: Ref): void {
  if (name === "_" || name === "init") return;

  out.bind(name, declaration);
  if (out.scope === out.fileScope) out.share(needsCustomTag(out) ? fallbackKey(name) : name, declaration);
}

function readImport(out: FactsBuilder, node: SyntaxNode): void {
  const path = node.field("path")?.text.slice(1, -1) ?? "";
  const module = out.module(path);
  const name = node.field("name")?.text;

  out.site("imports", module, node);
  if (name === ".") out.exports.stars.push(module);
  else out.bind(name ?? packageName(path), out.alias(module));
}

/** By convention a package is named after its folder, less a major version and a `go-` or `-go`. */
function packageName(path: string): string {
  const folder = path.replace(/[./]v\d+$/, "").replace(/^.*\//, "");
  return folder.replace(/^go-|[-.]go$/g, "").replaceAll("-", "");
}

function readMethod(out: FactsBuilder, node: SyntaxNode): void {
  const receiver = node.field("receiver")?.children[0];
  const [, container = "", list] =
    /([\p{L}\p{N}_]+)(?:\[(.*)\])?\)?$/u.exec(receiver?.field("type")?.text ?? "") ?? [];

  const bindParameter = (name: string): Ref =>
    out.bind(name.trim(), out.add({ kind: "typeParameter", constraint: refs.unknown }));
  const target = out.instance(out.name(container), list?.split(",").map(bindParameter));
  const self = receiver?.field("name");
  if (self) out.bind(self.text, out.local(target));

  const spec = { ...specFor(node, "method"), container };
  const method = out.declare(spec, () => readFunction(out, node));

  // The methods of a generic type each have type parameters of their own.
  const earlier =
    list === undefined ? out.terms[out.sharedAs(extensionKey(container))[0] ?? refs.unknown] : undefined;
  const members = earlier?.kind === "extension" ? earlier.members : emptyMembers();
  members[spec.name] = method;
  if (earlier?.kind !== "extension")
    out.share(extensionKey(container), out.add({ kind: "extension", target, members }));
}

function readTypeDeclaration(out: FactsBuilder, node: SyntaxNode): void {
  const type = node.field("type");
  const kind =
    type?.type === "struct_type" ? "struct" : type?.type === "interface_type" ? "interface" : "type";
  const spec = specFor(node, kind);
  const { name } = spec;

  const readDefinition = (): Ref => {
    const typeParameters = readTypeParameters(out, node);
    if (node.type === "type_alias")
      return out.add({ kind: "typeAlias", typeParameters, value: readType(out, type) });

    const parts =
      type && kind !== "type"
        ? readMembers(out, type, name)
        : { members: emptyMembers(), bases: [readType(out, type)] };
    return out.add({ kind: "class", name, typeParameters, ...parts });
  };
  bind(
    out,
    name,
    out.declare(spec, () => out.scoped("sequential", readDefinition)),
  );
}

/** A constant with no value has the type of the one before it, as after `iota`. */
function readConstants(out: FactsBuilder, group: SyntaxNode): void {
  let type: SyntaxNode | undefined;

  for (const constant of group.children) {
    if (constant.field("value")) type = constant.field("type");
    readVariables(out, constant, type);
  }
}

function readVariables(out: FactsBuilder, node: SyntaxNode, type: SyntaxNode | undefined): void {
  const names = node.fields("name");
  const symbols =
    out.scope === out.fileScope ? names.map((name) => out.symbol(specFor(node, "variable", name))) : [];

  out.inside(symbols[0] ?? out.owner, () => {
    const declared = type && readType(out, type);
    const values = readValues(out, node.field("value"), names.length);

    for (const [position, name] of names.entries()) {
      const value = declared ?? values[position] ?? refs.unknown;
      const symbol = symbols[position];
      bind(out, name.text, symbol ? out.declaration(symbol, value) : out.local(value));
    }
  });
}
