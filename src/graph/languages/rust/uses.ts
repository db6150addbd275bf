import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { type Ref, typeKey } from "../../terms.ts";
import type { Reader } from "./reader.ts";
import { readPath } from "./types.ts";

/** Reads one branch of a `use` tree, under the module that the path so far names. */
export function readUse(
  reader: Reader,
  statement: SyntaxNode,
  node: SyntaxNode | undefined,
  prefix?: Ref,
): void {
  const { out } = reader;
  const under = (path: SyntaxNode | undefined): Ref | undefined =>
    path ? resolve(reader, path, prefix, true) : prefix;

  switch (node?.type) {
    case undefined:
      break;
    case "use_list":
      for (const branch of node.children) readUse(reader, statement, branch, prefix);
      break;
    case "scoped_use_list": {
      const path = node.field("path");
      const module = under(path);
      for (const branch of node.field("list")?.children ?? []) {
        if (branch.type === "self" && path && module !== undefined)
          bindUse(reader, typeKey(lastName(path)), module);
        else readUse(reader, statement, branch, module);
      }
      if (module !== undefined) out.site("imports", module, statement);
      break;
    }
    case "use_wildcard": {
      const module = under(node.children[0]);
      const namespace = out.terms[out.scope.namespace];
      if (module === undefined || namespace?.kind !== "namespace") break;

      namespace.stars.push(module);
      out.site("imports", module, statement);
      break;
    }
    default:
      if (node) readUsedName(reader, statement, node, prefix);
  }
}

function readUsedName(reader: Reader, statement: SyntaxNode, node: SyntaxNode, prefix?: Ref): void {
  const path = node.type === "use_as_clause" ? (node.field("path") ?? node) : node;
  const name = node.field("alias")?.text ?? lastName(path);
  const isOwnRoot = prefix === undefined && path.text.split("::")[0] === name;

  // In `use log::log`, the path starts from the crate and not from the name being bound.
  for (const isType of isOwnRoot ? [false] : [true, false]) {
    const value = resolve(reader, path, prefix, isType);
    reader.out.site("imports", value, statement);
    bindUse(reader, isType ? typeKey(name) : name, value);
  }
}

function lastName(path: SyntaxNode): string {
  return (path.field("name") ?? path).text;
}

function resolve(reader: Reader, path: SyntaxNode, prefix: Ref | undefined, isType: boolean): Ref {
  if (prefix === undefined) return readPath(reader.out, path, isType);
  if (path.type === "self") return prefix;

  const outer = path.field("path");
  const name = lastName(path);
  return reader.out.member(
    outer ? resolve(reader, outer, prefix, true) : prefix,
    isType ? typeKey(name) : name,
  );
}

/** A name may be bound twice, under different `cfg` conditions. */
export function bindItem({ out }: Reader, key: string, declaration: Ref): void {
  const earlier = out.scope.names.get(key);
  out.bind(key, earlier === undefined ? declaration : out.union([earlier, declaration]));
}

function bindUse(reader: Reader, key: string, value: Ref): void {
  bindItem(reader, key, reader.out.alias(value));
}

export function readExternCrate(reader: Reader, node: SyntaxNode): void {
  const name = node.field("name")?.text ?? "";
  bindUse(reader, typeKey(node.field("alias")?.text ?? name), reader.out.module(name));
}
