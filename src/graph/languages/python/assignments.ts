import type { Declared } from "../../extract/symbol-list.ts";
import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { type Ref, refs } from "../../terms.ts";
import { readExpression } from "./expressions.ts";
import type { Reader } from "./reader.ts";
import { readType } from "./types.ts";

const typeName = /^[A-Z]\w*[a-z]/;

export function isPublic(name: string): boolean {
  return !name.startsWith("_") || name.endsWith("__");
}

export function readAssignment(reader: Reader, node: SyntaxNode): Ref {
  const { out } = reader;
  const [left, annotation, right] = [node.field("left"), node.field("type"), node.field("right")];
  const readValue = (): Ref => {
    if (isTypeAlias(node))
      return out.add({ kind: "typeAlias", typeParameters: [], value: readType(reader, right) });

    const value =
      right?.type === "assignment" ? readAssignment(reader, right) : readExpression(reader, right);
    return annotation ? out.declaredAs(readType(reader, annotation), value) : value;
  };

  if (left?.type !== "identifier") {
    const value = readValue();
    assign(reader, left, value, { isDeclared: annotation !== undefined });
    return value;
  }

  const isAlias = !annotation && (right?.type === "identifier" || right?.type === "attribute");
  if (!declaresSymbols(reader)) {
    const value = readValue();
    if (reader.globals.get(out.scope)?.includes(left.text))
      out.later(() => reader.widen(out.fileScope.names.get(left.text), [out.local(value)]));
    return reader.bind(left.text, isAlias ? out.alias(value) : out.local(value));
  }

  const symbol = variableSymbol(reader, left, node);
  const declaration = out.declaration(symbol, out.inside(symbol, readValue), isAlias);
  if (!annotation) reader.untyped.add(declaration);
  return reader.bind(left.text, declaration);
}

function isTypeAlias(node: SyntaxNode): boolean {
  const annotation = node.field("type");
  if (annotation) return annotation.text.endsWith("TypeAlias");

  const right = node.field("right")?.type;
  return (
    (right === "subscript" || right === "binary_operator") && typeName.test(node.field("left")?.text ?? "")
  );
}

function declaresSymbols(reader: Reader): boolean {
  return reader.out.scope === reader.out.fileScope || reader.out.scope === reader.class?.scope;
}

function variableSymbol(reader: Reader, name: SyntaxNode, span: SyntaxNode): Declared {
  const container = reader.out.scope === reader.class?.scope ? reader.class.name : undefined;
  const kind = container ? "property" : "variable";
  return reader.out.symbol({
    name: name.text,
    kind,
    container,
    span,
    nameSpan: name,
    exported: isPublic(name.text),
  });
}

interface AssignOptions {
  isDeclared?: boolean;
  /** Set for a loop's variable, which is no symbol even at the top of a file. */
  isLocal?: boolean;
}

/** Gives each name or attribute of `self` in a target its part of the value. */
export function assign(
  reader: Reader,
  target: SyntaxNode | undefined,
  value: Ref,
  options: AssignOptions = {},
): void {
  const { out } = reader;

  switch (target?.type) {
    case "identifier": {
      const isSymbol = !options.isLocal && declaresSymbols(reader);
      const symbol = isSymbol ? variableSymbol(reader, target, target) : undefined;
      reader.bind(target.text, symbol ? out.declaration(symbol, value) : out.local(value));
      break;
    }
    case "attribute": {
      const [object, name] = target.children;
      if (!name || object?.text !== reader.selfName) readExpression(reader, object);
      else reader.class?.attributes.push({ name, value, isDeclared: options.isDeclared === true });
      break;
    }
    case "as_pattern_target":
    case "parenthesized_expression":
      assign(reader, target.children[0], value, options);
      break;
    case "list_splat_pattern":
      assign(reader, target.children[0], refs.unknown, options);
      break;
    case "pattern_list":
    case "tuple_pattern":
    case "list_pattern":
    case "tuple":
    case "list":
      for (const [position, part] of target.children.entries()) {
        assign(reader, part, out.member(value, `${position}`), options);
      }
      break;
    default:
      readExpression(reader, target);
  }
}
