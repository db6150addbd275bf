import type { Node } from "oxc-parser";
import type { Ref } from "../../terms.ts";
import type { Narrowing, Reader } from "./reader.ts";
import { pathOf } from "./syntax.ts";
import { readEntity } from "./types.ts";

const mostNarrowings = 32;

/** Adds what follows from a condition having had this outcome. */
export function assume(reader: Reader, test: Node, outcome: boolean): void {
  const found = narrowingsOf(reader, test, outcome);
  if (found.length > 0) reader.narrowings = new Map([...reader.narrowings, ...found].slice(-mostNarrowings));
}

/** Reads a branch that is taken only when a condition has this outcome. */
export function assuming<T>(reader: Reader, test: Node, outcome: boolean, read: () => T): T {
  const outer = reader.narrowings;
  assume(reader, test, outcome);
  const result = read();
  reader.narrowings = outer;
  return result;
}

/** A name's or a path's value, given the conditions that hold where it is read. */
export function narrow(reader: Reader, node: Node, value: Ref): Ref {
  const known = reader.narrowings.size > 0 ? reader.narrowings.get(pathOf(node) ?? "") : undefined;
  if (!known) return value;

  return "type" in known ? known.type : reader.out.add({ kind: "narrowed", value, guard: known.guard });
}

function narrowingsOf(reader: Reader, test: Node, outcome: boolean): [string, Narrowing][] {
  if (test.type === "UnaryExpression" && test.operator === "!")
    return narrowingsOf(reader, test.argument, !outcome);

  if (test.type === "LogicalExpression" && test.operator === (outcome ? "&&" : "||")) {
    return [...narrowingsOf(reader, test.left, outcome), ...narrowingsOf(reader, test.right, outcome)];
  }
  if (!outcome) return [];

  if (test.type === "BinaryExpression" && test.operator === "instanceof") {
    const path = pathOf(test.left);
    return path ? [[path, { type: reader.out.instance(readEntity(reader, test.right, false)) }]] : [];
  }
  if (test.type !== "CallExpression" || !test.arguments[0] || !pathOf(test.callee)) return [];

  const path = pathOf(test.arguments[0]);
  return path ? [[path, { guard: readEntity(reader, test.callee, false) }]] : [];
}
