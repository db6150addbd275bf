import { cached } from "../../cached.ts";
import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { type Ref, refs } from "../../terms.ts";
import { assign, readAssignment } from "./assignments.ts";
import { readClassDefinition } from "./classes.ts";
import { bindLoopVariable, readExpression } from "./expressions.ts";
import { readFunctionDefinition } from "./functions.ts";
import { readImport, readImportFrom } from "./imports.ts";
import { assume, assuming } from "./narrowing.ts";
import type { Reader } from "./reader.ts";
import { readType, readTypeParameters } from "./types.ts";

const leaving = /^(return|raise)_statement$/;

/** Reads a block, and says whether what follows it can be reached. */
export function readBlock(reader: Reader, block: SyntaxNode | undefined): boolean {
  for (const statement of block?.children ?? []) readStatement(reader, statement);
  return !leaving.test(block?.children.at(-1)?.type ?? "");
}

function readStatement(reader: Reader, node: SyntaxNode): void {
  switch (node.type) {
    case "expression_statement":
    case "ERROR":
    case "block":
    case "else_clause":
    case "finally_clause":
      readBlock(reader, node);
      break;
    case "assignment":
      readAssignment(reader, node);
      break;
    case "return_statement":
      reader.out.returns.push(node.children[0] ? readExpression(reader, node.children[0]) : refs.nothing);
      break;
    case "function_definition":
    case "class_definition":
    case "decorated_definition": {
      const definition = node.field("definition") ?? node;
      const read = definition.type === "class_definition" ? readClassDefinition : readFunctionDefinition;
      read(reader, definition, node);
      break;
    }
    case "import_statement":
      readImport(reader, node);
      break;
    case "import_from_statement":
      readImportFrom(reader, node);
      break;
    case "if_statement":
      readIf(reader, node);
      break;
    case "assert_statement":
      readExpression(reader, node);
      assume(reader, node.children[0]);
      break;
    case "for_statement":
    case "while_statement":
      readLoop(reader, node);
      break;
    case "try_statement":
      readTry(reader, node);
      break;
    case "with_statement":
      readWith(reader, node);
      break;
    case "match_statement":
      readMatch(reader, node);
      break;
    case "type_alias_statement":
      readTypeAlias(reader, node);
      break;
    case "global_statement":
      cached(reader.globals, reader.out.scope, () => []).push(...node.children.map(({ text }) => text));
      break;
    case "future_import_statement":
    case "nonlocal_statement":
      break;
    default:
      readExpression(reader, node);
  }
}

function readIf(reader: Reader, node: SyntaxNode): void {
  const clauses = [node, ...node.fields("alternative")];
  for (const clause of clauses) readExpression(reader, clause.field("condition"));

  const branches = clauses.map((clause) => (): boolean => {
    const block = clause.field("consequence") ?? clause.field("body");
    return assuming(reader, clause.field("condition"), () => readBlock(reader, block));
  });
  reader.alternatives(clauses.at(-1)?.type === "else_clause" ? branches : [...branches, () => true]);

  const condition = node.field("condition");
  const last = node.field("consequence")?.children.at(-1)?.type ?? "";
  const isGuard = clauses.length === 1 && (leaving.test(last) || last === "continue_statement");
  if (isGuard && condition?.type === "not_operator") assume(reader, condition.children[0]);
}

function readLoop(reader: Reader, node: SyntaxNode): void {
  if (node.type === "for_statement") bindLoopVariable(reader, node);
  else readExpression(reader, node.field("condition"));

  reader.optional(() => readBlock(reader, node.field("body")));
  reader.optional(() => readBlock(reader, node.field("alternative")));
}

function readTry(reader: Reader, node: SyntaxNode): void {
  for (const part of node.children) {
    if (part.type === "except_clause") reader.optional(() => readHandler(reader, part));
    else readStatement(reader, part);
  }
}

function readHandler(reader: Reader, clause: SyntaxNode): boolean {
  const caught = clause.field("value");
  const [type, name] = caught?.type === "as_pattern" ? caught.children : [caught];
  const types = type?.type === "tuple" ? type.children : [type];

  const value = reader.out.union(types.map((one) => reader.out.instance(readExpression(reader, one))));
  assign(reader, name, value, { isLocal: true });
  return readBlock(reader, clause.child("block"));
}

function readWith(reader: Reader, node: SyntaxNode): void {
  const { out } = reader;
  const enter = out.source.startsWith("async", node.start) ? "__aenter__" : "__enter__";

  for (const { children } of node.child("with_clause")?.children ?? []) {
    const [item] = children;
    const [manager, target] = item?.type === "as_pattern" ? item.children : [item];
    const value = readExpression(reader, manager);
    if (target) assign(reader, target, out.result(out.member(value, enter)), { isLocal: true });
  }
  readBlock(reader, node.field("body"));
}

function readMatch(reader: Reader, node: SyntaxNode): void {
  for (const subject of node.fields("subject")) readExpression(reader, subject);

  const branches = (node.field("body")?.children ?? []).map((clause) => (): boolean => {
    for (const part of clause.children) {
      if (part.type === "case_pattern") bindCaptures(reader, part);
      else if (part.type !== "block") readExpression(reader, part);
    }
    return readBlock(reader, clause.field("consequence"));
  });
  reader.alternatives([...branches, () => true]);
}

function bindCaptures(reader: Reader, pattern: SyntaxNode): void {
  if (pattern.type === "identifier") reader.bind(pattern.text, reader.out.local(refs.unknown));
  if (pattern.type === "dotted_name" && pattern.children.length > 1) return;

  const startsWithName = pattern.type === "class_pattern" || pattern.type === "keyword_pattern";
  for (const part of pattern.children.slice(startsWithName ? 1 : 0)) bindCaptures(reader, part);
}

function readTypeAlias(reader: Reader, node: SyntaxNode): void {
  const { out } = reader;
  const left = node.field("left")?.children[0] ?? node;
  const [nameSpan = left, parameters] = left.children;

  const readAlias = (): Ref => {
    const typeParameters = readTypeParameters(reader, parameters);
    return out.add({ kind: "typeAlias", typeParameters, value: readType(reader, node.field("right")) });
  };
  const spec = { name: nameSpan.text, kind: "type", span: node, nameSpan, exported: true } as const;
  reader.bind(
    spec.name,
    out.declare(spec, () => out.scoped("sequential", readAlias)),
  );
}
