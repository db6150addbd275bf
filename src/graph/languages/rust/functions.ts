import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { type Ref, refs, typeKey } from "../../terms.ts";
import { readExpression } from "./expressions.ts";
import { bindPattern } from "./patterns.ts";
import type { Reader } from "./reader.ts";
import { readType, readTypeParameters } from "./types.ts";

/** Reads a function or a closure. `expected` is the type that a closure's place asks for. */
export function readFunction(reader: Reader, node: SyntaxNode, expected: Ref = refs.unknown): Ref {
  const { out } = reader;

  return out.scoped("sequential", () => {
    const typeParameters = readTypeParameters(out, node);
    const list = node.field("parameters");
    const parameters: Ref[] = [];
    // A closure's `_` is no node, which would shift the positions after it.
    const callee =
      node.type === "closure_expression" && /[|,]\s*_\s*,/.test(list?.text ?? "") ? refs.unknown : expected;

    for (const parameter of list?.children ?? []) {
      if (parameter.type === "self_parameter") out.bind("self", out.local(out.name(typeKey("Self"))));
      else if (parameter.type === "parameter") {
        const type = readType(out, parameter.field("type"));
        bindPattern(out, parameter.field("pattern"), type);
        if (parameter.field("pattern")?.type !== "self") parameters.push(type);
      } else if (parameter.type !== "attribute_item") {
        bindPattern(out, parameter, out.add({ kind: "parameterOf", callee, position: parameters.length }));
        parameters.push(refs.unknown);
      }
    }

    const declared = node.field("return_type");
    const body = readExpression(reader, node.field("body"));
    const implied = node.type === "closure_expression" ? body : refs.nothing;
    const returns = declared ? readType(out, declared) : implied;
    return out.add({ kind: "function", typeParameters, parameters, least: 0, variadic: false, returns });
  });
}
