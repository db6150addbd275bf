import type { FactsBuilder } from "../../extract/facts-builder.ts";
import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { protocol, type Ref, refs } from "../../terms.ts";
import { readDeclaration } from "./declarations.ts";
import { readExpression, readValues } from "./expressions.ts";
import { readType } from "./types.ts";

export function readStatement(out: FactsBuilder, node: SyntaxNode | undefined): void {
  const readChildren = (): void => {
    for (const child of node?.children ?? []) readStatement(out, child);
  };

  switch (node?.type) {
    case undefined:
      break;
    case "block":
    case "if_statement":
    case "for_statement":
    case "expression_switch_statement":
    case "expression_case":
    case "default_case":
    case "communication_case":
      out.scoped("sequential", readChildren);
      break;
    case "statement_list":
    case "select_statement":
    case "labeled_statement":
    case "for_clause":
      readChildren();
      break;
    case "short_var_declaration":
    case "receive_statement":
      bindNames(out, node, readValues(out, node.field("right"), node.field("left")?.children.length ?? 1));
      break;
    case "range_clause": {
      const collection = readExpression(out, node.field("right"));
      bindNames(out, node, rangeValues(out, collection));
      break;
    }
    case "type_switch_statement":
      out.scoped("sequential", () => node && readTypeSwitch(out, node));
      break;
    default:
      if (node && !readDeclaration(out, node)) readExpression(out, node);
  }
}

/** A range is over a container, or over a function that yields to its parameter. */
function rangeValues(out: FactsBuilder, collection: Ref): Ref[] {
  const yielder = out.add({ kind: "parameterOf", callee: collection, position: 0 });

  return [protocol.key, protocol.element].map((name, position) =>
    out.union([out.member(collection, name), out.add({ kind: "parameterOf", callee: yielder, position })]),
  );
}

function bindNames(out: FactsBuilder, node: SyntaxNode, values: Ref[]): void {
  const left = node.field("left");
  const declares = out.source.slice(left?.end, node.field("right")?.start).includes(":=");

  for (const [position, name] of (left?.children ?? []).entries()) {
    // `:=` only assigns to a name that the same scope has declared.
    if (!declares || out.scope.names.has(name.text)) readExpression(out, name);
    else out.bind(name.text, out.local(values[position] ?? refs.unknown));
  }
}

function readTypeSwitch(out: FactsBuilder, node: SyntaxNode): void {
  readStatement(out, node.field("initializer"));
  const subject = readExpression(out, node.field("value"));
  const name = node.field("alias")?.text;

  for (const clause of node.children.filter(({ type }) => type.endsWith("_case"))) {
    const [only = subject, ...others] = clause.fields("type").map((type) => readType(out, type));

    out.scoped("sequential", () => {
      if (name) out.bind(name, out.local(others.length === 0 ? only : subject));
      readStatement(out, clause.child("statement_list"));
    });
  }
}
