import type { Node } from "oxc-parser";
import { protocol, refs } from "../../terms.ts";
import { readDeclaration, readVariables } from "./declarations.ts";
import { readExpression } from "./expressions.ts";
import { readModuleStatement } from "./imports.ts";
import { assume, assuming } from "./narrowing.ts";
import { bindPattern } from "./patterns.ts";
import type { Reader } from "./reader.ts";
import { childrenOf, type NodeOf } from "./syntax.ts";

export function readStatements(reader: Reader, nodes: Node[]): void {
  for (const node of nodes) readStatement(reader, node);
}

function readStatement(reader: Reader, node: Node): void {
  switch (node.type) {
    case "ExpressionStatement":
      readExpression(reader, node.expression);
      break;
    case "ReturnStatement":
      if (node.argument)
        reader.out.returns.push(readExpression(reader, node.argument, reader.expectedReturn));
      break;
    case "IfStatement":
      readIf(reader, node);
      break;
    case "ForOfStatement":
    case "ForInStatement":
      reader.block(() => readLoop(reader, node));
      break;
    case "CatchClause":
      reader.block(() => {
        if (node.param) bindPattern(reader, node.param, refs.unknown);
        readStatements(reader, node.body.body);
      });
      break;
    case "BlockStatement":
    case "ForStatement":
    case "SwitchStatement":
      reader.block(() => readStatements(reader, childrenOf(node)));
      break;
    case "SwitchCase":
    case "TryStatement":
    case "WhileStatement":
    case "DoWhileStatement":
    case "ThrowStatement":
    case "WithStatement":
      readStatements(reader, childrenOf(node));
      break;
    case "LabeledStatement":
      readStatement(reader, node.body);
      break;
    case "BreakStatement":
    case "ContinueStatement":
      break;
    default:
      if (readDeclaration(reader, node) || readModuleStatement(reader, node)) break;
      readExpression(reader, node);
  }
}

function readIf(reader: Reader, { test, consequent, alternate }: NodeOf<"IfStatement">): void {
  readExpression(reader, test);
  assuming(reader, test, true, () => readStatement(reader, consequent));

  if (alternate) assuming(reader, test, false, () => readStatement(reader, alternate));
  else if (leaves(consequent)) assume(reader, test, false);
}

function leaves(node: Node | undefined): boolean {
  if (node?.type === "BlockStatement") return leaves(node.body.at(-1));
  return /^(Return|Throw|Continue|Break)Statement$/.test(node?.type ?? "");
}

function readLoop(reader: Reader, node: NodeOf<"ForOfStatement" | "ForInStatement">): void {
  const { out } = reader;
  const collection = readExpression(reader, node.right);
  const element = node.type === "ForOfStatement" ? out.member(collection, protocol.element) : refs.string;

  if (node.left.type === "VariableDeclaration") readVariables(reader, node.left, { element });
  else readExpression(reader, node.left);
  readStatement(reader, node.body);
}
