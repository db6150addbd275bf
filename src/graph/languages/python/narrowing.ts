import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import type { Ref } from "../../terms.ts";
import type { Reader } from "./reader.ts";
import { readType } from "./types.ts";

/** From here on, a name has the type that an `isinstance` in the condition proves. */
export function assume(reader: Reader, condition: SyntaxNode | undefined): void {
  for (const [name, value] of proven(reader, condition)) reader.bind(name, value);
}

/** Reads a branch under a condition. What the condition proves ends with the branch. */
export function assuming<T>(reader: Reader, condition: SyntaxNode | undefined, read: () => T): T {
  const { names } = reader.out.scope;
  const narrowed = proven(reader, condition).map(([name, value]) => ({
    name,
    value,
    before: names.get(name),
  }));

  for (const { name, value } of narrowed) reader.bind(name, value);
  const result = read();

  for (const { name, value, before } of narrowed.reverse()) {
    if (before !== undefined && names.get(name) === value) names.set(name, before);
  }
  return result;
}

function proven(reader: Reader, condition: SyntaxNode | undefined): [string, Ref][] {
  const { out } = reader;
  const [left, right] = condition?.children ?? [];

  if (condition?.type === "boolean_operator" && out.source.slice(left?.end, right?.start).includes("and")) {
    return [...proven(reader, left), ...proven(reader, right)];
  }
  if (condition?.type !== "call" || left?.text !== "isinstance") return [];

  const [subject, type] = right?.children ?? [];
  if (subject?.type !== "identifier" || out.scope === out.fileScope || !out.scope.names.has(subject.text))
    return [];

  const types = type?.type === "tuple" ? type.children : [type];
  return [[subject.text, out.local(out.union(types.map((one) => readType(reader, one))))]];
}
