import type { Facts } from "../facts.ts";
import { fileKey, nameKey, sharedKey, starsKey } from "../resolve/read-keys.ts";
import { type Members, memberRef, type NamespaceTerm, plainNumberFields, type Ref, refs } from "../terms.ts";

/**
 * The keys of what other files can see of an edit. An edit inside a function's body usually changes
 * none. Either side may be missing, for a file that is new, gone or to be taken as wholly changed.
 */
export function changedKeys(path: string, before: Facts | undefined, after: Facts | undefined): string[] {
  if (before && after && before.package !== after.package) {
    return [...changedKeys(path, before, undefined), ...changedKeys(path, undefined, after)];
  }

  const comparison = before && after && new Comparison(before, after);
  const changedIn = (old: Members = {}, now: Members = {}): string[] =>
    [...new Set([...Object.keys(old), ...Object.keys(now)])].filter(
      (name) => !comparison?.isSame(memberRef(old, name), memberRef(now, name)),
    );

  const [old, now] = [before, after].map((facts) => facts?.terms[refs.module] as NamespaceTerm | undefined);
  const packageName = (after ?? before)?.package ?? "";
  return [
    fileKey(path),
    ...changedIn(old?.names, now?.names).map((name) => nameKey(path, name)),
    ...changedIn(before?.shared, after?.shared).map((key) => sharedKey(packageName, key)),
    ...(comparison?.isSame(old?.stars, now?.stars) ? [] : [starsKey(path)]),
  ];
}

type Pair = [Ref, Ref];

/** Compares terms of two versions of a file by what they say, wherever they stand in their lists. */
class Comparison {
  private readonly same = new Set<string>();

  constructor(
    private readonly before: Facts,
    private readonly after: Facts,
  ) {}

  /** Terms can refer to each other in circles, so a pair is taken as the same until a difference shows. */
  isSame(old: Ref | Ref[] | undefined, now: Ref | Ref[] | undefined): boolean {
    const assumed = new Set<string>();
    const pending: Pair[] = [];
    if (!matches(old, now, pending)) return false;

    for (const [oldRef, newRef] of pending) {
      const pair = `${oldRef} ${newRef}`;
      // Names are looked up in the module one at a time, each under its own key.
      const isModule = oldRef === refs.module && newRef === refs.module;
      if (isModule || this.same.has(pair) || assumed.has(pair)) continue;

      assumed.add(pair);
      if (!matches(this.before.terms[oldRef], this.after.terms[newRef], pending, true)) return false;
    }

    for (const pair of assumed) this.same.add(pair);
    return true;
  }
}

/** Whether two pieces of JSON agree in all but their refs, which are added to `pending`. */
function matches(old: unknown, now: unknown, pending: Pair[], isTerm = false): boolean {
  if (typeof old === "number" && typeof now === "number") return pending.push([old, now]) > 0;
  if (typeof old !== "object" || typeof now !== "object") return old === now;

  const [oldFields, newFields] = [old, now] as [Record<string, unknown>, Record<string, unknown>];
  return [...new Set([...Object.keys(oldFields), ...Object.keys(newFields)])].every((field) =>
    isTerm && plainNumberFields.has(field)
      ? oldFields[field] === newFields[field]
      : matches(oldFields[field], newFields[field], pending),
  );
}
