import { moduleKey } from "../facts.ts";
import { protocol, type Ref, refs } from "../terms.ts";
import { classCalled } from "./calls.ts";
import type { Context } from "./context.ts";
import { evaluate, meaningsOf } from "./evaluate.ts";
import { findMember } from "./members.ts";
import { isPrelude, type Meaning, type SourceFile, termAt, type Value } from "./values.ts";

/** A symbol of the project. */
export interface Target {
  kind: "symbol";
  file: SourceFile;
  key: string;
  /** The term of its value. */
  value: Ref;
  isAmbiguous?: boolean | undefined;
}

/** What a name leads to. A `result` came out of a call into a dependency, so it could be either's. */
export type Destination = Target | { kind: "outside" | "result" | "unknown" };

const unknown: Destination[] = [{ kind: "unknown" }];
const outside: Destination[] = [{ kind: "outside" }];

/** The symbols that a name or a member stands for, through imports and aliases. */
export function destinationsOf(context: Context, file: SourceFile, ref: Ref): Destination[] {
  if (isPrelude(file)) return outside;

  const term = termAt(file, ref);
  const follow = (inner: Ref): Destination[] =>
    context.step(unknown, () => destinationsOf(context, file, inner));

  switch (term.kind) {
    case "declaration": {
      if (term.symbol === undefined)
        return term.alias ? follow(term.value) : ofValue(evaluate(context, file, ref));

      const aliased = term.alias ? follow(term.value).filter(isSymbolOtherThanModule) : [];
      return aliased.length > 0 ? aliased : [{ kind: "symbol", file, key: term.symbol, value: term.value }];
    }
    case "member":
    case "global":
      return context.once("destinations", term, unknown, () =>
        ofMeanings(context, meaningsOf(context, file, term)),
      );
    case "union":
      return term.items.flatMap(follow);
    case "narrowed":
      return follow(term.value);
    case "unwrap": {
      const value = evaluate(context, file, ref);
      return value.kind === "function" && value === evaluate(context, file, term.value)
        ? follow(term.value)
        : ofValue(value);
    }
    case "super": {
      const base = classCalled(context, evaluate(context, file, ref));
      return base.kind === "class"
        ? ofMeanings(context, findMember(context, base, protocol.construct))
        : ofValue(base);
    }
    case "module":
    case "namespace":
      return ofModule(evaluate(context, file, ref));
    default:
      return ofValue(evaluate(context, file, ref));
  }
}

/** As `destinationsOf`, but calling a CommonJS module calls what it exports. */
export function calleesOf(context: Context, file: SourceFile, ref: Ref): Destination[] {
  return destinationsOf(context, file, ref).flatMap((found) => {
    if (found.kind !== "symbol" || found.key !== moduleKey) return [found];

    const [whole] = findMember(context, evaluate(context, found.file, refs.module), protocol.wholeModule);
    return whole?.file ? context.step(unknown, () => calleesOf(context, whole.file, whole.ref)) : unknown;
  });
}

export function isSymbolOtherThanModule(found: Destination): found is Target {
  return found.kind === "symbol" && found.key !== moduleKey;
}

function ofMeanings(context: Context, meanings: Meaning[]): Destination[] {
  if (meanings.length === 0) return unknown;

  return meanings.flatMap((meaning) => {
    if (!meaning.file) return ofModule(meaning.value);

    const found = context.step(unknown, () => destinationsOf(context, meaning.file, meaning.ref));
    return meaning.isAmbiguous ? found.map((one) => ({ ...one, isAmbiguous: true })) : found;
  });
}

function ofModule(value: Value): Destination[] {
  if (value.kind !== "namespace" || value.term !== termAt(value.file, refs.module)) return ofValue(value);
  return [{ kind: "symbol", file: value.file, key: moduleKey, value: refs.module }];
}

function ofValue(value: Value): Destination[] {
  if (value.kind !== "external") return unknown;
  return value.derived ? [{ kind: "result" }] : outside;
}
