import type { Context } from "../resolve/context.ts";
import { evaluate, meaningsOf } from "../resolve/evaluate.ts";
import { findMember } from "../resolve/members.ts";
import { type Meaning, type SourceFile, termAt } from "../resolve/values.ts";
import { type CallTerm, memberRef, protocol, type Ref, type Term } from "../terms.ts";

export interface Written {
  file: SourceFile;
  ref: Ref;
}

export interface Origin extends Written {
  term: Term;
}

/** What stands in a path for a part that is only known at run time. */
export const hole = "{}";

/** The expression that a name was given its value by, through variables, members and imports. */
export function originOf(context: Context, { file, ref }: Written): Origin {
  const term = termAt(file, ref);
  const here = { file, ref, term };
  const follow = (next: Written | Meaning | undefined): Origin =>
    next?.file ? context.step(here, () => originOf(context, next)) : here;

  switch (term.kind) {
    case "declaration":
    case "unwrap":
    case "narrowed":
      return follow({ file, ref: term.value });
    case "union":
      return term.items[0] === undefined ? here : follow({ file, ref: term.items[0] });
    case "member":
    case "global":
      return follow(meaningsOf(context, file, term)[0]);
    case "module":
      return follow(findMember(context, evaluate(context, file, ref), protocol.wholeModule)[0]);
    default:
      return here;
  }
}

/** The text of a string, with a `hole` for each part that is not a constant. */
export function textOf(context: Context, written: Written | undefined): string | undefined {
  if (!written) return undefined;

  const { file, term } = originOf(context, written);
  if (term.kind !== "text") return undefined;

  const textOfPart = (ref: Ref): string =>
    context.step(undefined, () => textOf(context, { file, ref })) ?? hole;
  return term.parts.map((part) => (typeof part === "string" ? part : textOfPart(part))).join("");
}

/** The strings of a list, or the one string. */
export function textsOf(context: Context, written: Written | undefined): string[] {
  const origin = written && originOf(context, written);
  if (!origin) return [];

  const { file, term } = origin;
  const inner = term.kind === "instance" ? term.typeArgs?.[0] : undefined;
  const list = inner === undefined ? term : termAt(file, inner);
  const items = "items" in list ? list.items : [inner ?? origin.ref];
  return items.flatMap((ref) => textOf(context, { file, ref }) ?? []);
}

export function argumentOf(file: SourceFile, call: CallTerm, position: number): Written | undefined {
  const ref = call.args.at(position);
  return ref === undefined ? undefined : { file, ref };
}

/** A keyword argument, or the property of that name in an object that is passed as an argument. */
export function optionOf(
  context: Context,
  file: SourceFile,
  call: CallTerm,
  name: string,
): Written | undefined {
  const keyword = call.keywords && memberRef(call.keywords, name);
  if (keyword !== undefined) return { file, ref: keyword };

  for (const argument of call.args) {
    const options = originOf(context, { file, ref: argument });
    const ref = options.term.kind === "shape" ? memberRef(options.term.members, name) : undefined;
    if (ref !== undefined) return { file: options.file, ref };
  }
  return undefined;
}
