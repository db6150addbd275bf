import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import type { Reader } from "./reader.ts";

function nameAndAlias(node: SyntaxNode): [string, string | undefined] {
  return [(node.field("name") ?? node).text, node.field("alias")?.text];
}

export function readImport(reader: Reader, statement: SyntaxNode): void {
  const { out } = reader;

  for (const [path, alias] of statement.children.map(nameAndAlias)) {
    const [root = path] = path.split(".");
    out.site("imports", out.module(path), statement);
    reader.bind(alias ?? root, out.alias(out.module(alias ? path : root)));
  }
}

export function readImportFrom(reader: Reader, statement: SyntaxNode): void {
  const { out } = reader;
  const module = out.module(statement.field("module_name")?.text ?? "");

  out.site("imports", module, statement);
  if (statement.child("wildcard_import")) out.exports.stars.unshift(module);

  for (const [name, alias] of statement.fields("name").map(nameAndAlias)) {
    const member = out.member(module, name);
    out.site("imports", member, statement);
    reader.bind(alias ?? name, out.alias(member));
  }
}
