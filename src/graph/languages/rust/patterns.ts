import type { FactsBuilder } from "../../extract/facts-builder.ts";
import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { protocol, type Ref, refs } from "../../terms.ts";
import { fieldKey, heldValue } from "./reader.ts";
import { readPath } from "./types.ts";

/** Binds each name in a pattern to its part of the value. */
export function bindPattern(out: FactsBuilder, node: SyntaxNode | undefined, value: Ref): void {
  switch (node?.type) {
    case "self":
    case "identifier":
      if (!/^[A-Z]/.test(node.text)) out.bind(node.text, out.local(value));
      break;
    case "tuple_pattern":
      bindPositions(out, node, node.children, value);
      break;
    case "tuple_struct_pattern": {
      const [name = node, ...parts] = node.children;
      if (name.text === "Some" || name.text === "Ok")
        bindPattern(out, parts[0], out.member(value, heldValue));
      else bindPositions(out, node, parts, matched(out, name));
      break;
    }
    case "struct_pattern": {
      const [name = node, ...parts] = node.children;
      const whole = matched(out, name);

      for (const part of parts) {
        const field = part.field("name")?.text ?? "";
        const pattern = part.field("pattern");
        if (pattern) bindPattern(out, pattern, out.member(whole, fieldKey(field)));
        else out.bind(field, out.local(out.member(whole, fieldKey(field))));
      }
      break;
    }
    case "slice_pattern":
      for (const part of node.children) bindPattern(out, part, out.member(value, protocol.element));
      break;
    case "ref_pattern":
    case "mut_pattern":
    case "reference_pattern":
    case "captured_pattern":
    case "or_pattern":
      for (const part of node.children) bindPattern(out, part, value);
      break;
  }
}

/** The struct or the variant that a pattern names. A variant keeps its fields under its type's key. */
function matched(out: FactsBuilder, name: SyntaxNode): Ref {
  return out.instance(out.mention(readPath(out, name, true), name));
}

/** `_` is no node, so a part's position is found from the commas before it. */
function bindPositions(out: FactsBuilder, whole: SyntaxNode, parts: SyntaxNode[], value: Ref): void {
  let position = 0;
  let from = whole.field("type")?.end ?? whole.start;
  let isKnown = true;

  for (const part of parts) {
    position += out.source.slice(from, part.start).split(",").length - 1;
    from = part.end;
    isKnown &&= part.type !== "remaining_field_pattern";
    bindPattern(out, part, isKnown ? out.member(value, `${position}`) : refs.unknown);
  }
}
