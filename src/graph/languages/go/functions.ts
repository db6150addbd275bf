import type { FactsBuilder } from "../../extract/facts-builder.ts";
import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { type Ref, refs } from "../../terms.ts";
import { readStatement } from "./statements.ts";
import { readType, readTypeParameters } from "./types.ts";

/** Reads a function, a method, a literal, or the type of one. */
export function readFunction(out: FactsBuilder, node: SyntaxNode): Ref {
  return out.scoped("sequential", () => {
    const typeParameters = readTypeParameters(out, node);
    const list = node.field("parameters");
    const result = node.field("result");

    // A parameter may be named like a type or a package that a later one uses, so names are bound last.
    const inputs = readParameters(out, list);
    const outputs = result?.type === "parameter_list" ? readParameters(out, result) : [];
    const types = outputs.length > 0 ? outputs.map(({ type }) => type) : [readType(out, result)];
    for (const { name, value } of [...inputs, ...outputs]) if (name) out.bind(name, out.local(value));

    readStatement(out, node.field("body"));
    return out.add({
      kind: "function",
      typeParameters,
      parameters: inputs.map(({ type }) => type),
      least: 0,
      variadic: list?.children.at(-1)?.type === "variadic_parameter_declaration",
      returns: types.length > 1 ? out.tuple(types) : (types[0] ?? refs.nothing),
    });
  });
}

interface Parameter {
  name: string | undefined;
  type: Ref;
  /** What the name holds, which for `...T` is a slice. */
  value: Ref;
}

function readParameters(out: FactsBuilder, list: SyntaxNode | undefined): Parameter[] {
  return (list?.children ?? []).flatMap((group): Parameter[] => {
    const type = readType(out, group.field("type"));
    const value = group.type === "variadic_parameter_declaration" ? out.builtin("Array", type) : type;
    const names = group.fields("name");
    return names.length > 0
      ? names.map(({ text }) => ({ name: text, type, value }))
      : [{ name: undefined, type, value }];
  });
}
