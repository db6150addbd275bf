import { type Expression, type Node, type PropertyKey, visitorKeys } from "oxc-parser";

export type NodeOf<Type extends Node["type"]> = Node & { type: Type };

export function childrenOf(node: Node): Node[] {
  const fields = node as unknown as Record<string, Node | (Node | null)[] | null | undefined>;
  return (visitorKeys[node.type] ?? []).flatMap((key) => fields[key] ?? []).filter((child) => child !== null);
}

/** The name of a property, unless it is only known at run time. */
export function keyName(key: PropertyKey, computed: boolean): string | undefined {
  if (key.type === "Literal") return String(key.value);
  if (computed) return undefined;

  if (key.type === "PrivateIdentifier") return `#${key.name}`;
  return key.type === "Identifier" ? key.name : undefined;
}

/** `a.b.c` or `this.a` as text, if the expression is nothing more than that. */
export function pathOf(node: Node): string | undefined {
  if (node.type === "Identifier") return node.name;
  if (node.type === "ThisExpression") return "this";
  if (node.type === "ChainExpression" || node.type === "TSNonNullExpression") return pathOf(node.expression);
  if (node.type !== "MemberExpression") return undefined;

  const object = pathOf(node.object);
  const name = keyName(node.property, node.computed);
  return object === undefined || name === undefined ? undefined : `${object}.${name}`;
}

export function stringValue(node: Node | undefined): string | undefined {
  if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
  if (node?.type !== "TemplateLiteral" || node.expressions.length > 0) return undefined;
  return node.quasis[0]?.value.cooked ?? undefined;
}

export type FunctionLiteral = NodeOf<"ArrowFunctionExpression" | "FunctionExpression">;

export function isFunctionLiteral(node: Node | null | undefined): node is FunctionLiteral {
  return node?.type === "ArrowFunctionExpression" || node?.type === "FunctionExpression";
}

/** An expression less the casts around it. */
export function uncast(node: Expression): Expression {
  switch (node.type) {
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSTypeAssertion":
    case "TSNonNullExpression":
    case "ChainExpression":
      return uncast(node.expression);
    default:
      return node;
  }
}
