import type { Context } from "./context.ts";
import { evaluate } from "./evaluate.ts";
import { substitute } from "./generics.ts";
import type { Instance, Value } from "./values.ts";

const longestLineage = 64;

/** An instance, then all that it inherits from, in the order in which members are sought. */
export function lineage(context: Context, instance: Instance): Value[] {
  if (instance.term.bases.length === 0) return [instance];

  const bases = context.once<Value[]>("bases", instance.term, [], () => inheritedBy(context, instance));
  return [instance, ...bases.map((base) => substitute(base, instance.bindings))];
}

function inheritedBy(context: Context, { file, term }: Instance): Value[] {
  const lines = term.bases
    .flatMap((ref) => partsOf(evaluate(context, file, ref)))
    .map((base) => (base.kind === "instance" ? lineage(context, base) : [base]));

  if (file.dialect.language.inheritance === "nearest") {
    const byDistance = lines.flatMap((line) => line.map((base, distance) => ({ base, distance })));
    return byDistance
      .sort((a, b) => a.distance - b.distance)
      .map(({ base }) => base)
      .slice(0, longestLineage);
  }

  // A base that several lines share comes after all of them, as in Python's resolution order.
  const all = lines.flat();
  const isLast = (base: Value, at: number): boolean =>
    base.kind !== "instance" ||
    all.findLastIndex((other) => "term" in other && other.term === base.term) === at;
  return all.filter(isLast).slice(0, longestLineage);
}

function partsOf(base: Value): Value[] {
  return base.kind === "intersection" ? base.items.flatMap(partsOf) : [base];
}
