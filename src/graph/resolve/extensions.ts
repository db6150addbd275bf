import { type ExtensionTerm, extensionKey, memberRef, type Ref } from "../terms.ts";
import type { Bindings } from "./bindings.ts";
import type { Context } from "./context.ts";
import { evaluate } from "./evaluate.ts";
import { infer, inferredBindings } from "./generics.ts";
import { type Search, search } from "./members.ts";
import { findShared } from "./names.ts";
import {
  alternativesOf,
  type Instance,
  isPrelude,
  type Meaning,
  type SourceFile,
  termAt,
  type Value,
} from "./values.ts";

interface Extension {
  file: SourceFile;
  term: ExtensionTerm;
  target: Value;
}

/** A type's own methods come first, then those of its traits' implementations, then the traits' defaults. */
export function searchExtensions(context: Context, instance: Instance, wanted: Search): Meaning[] {
  const extensions = extensionsOf(context, instance);
  if (extensions.length === 0) return [];

  const bindingsIn = ({ target }: Extension): Bindings =>
    inferredBindings((found) => infer(context, target, instance, found)).withReceiver(wanted.receiver);

  const having = extensions.filter(({ term }) => memberRef(term.members, wanted.name) !== undefined);
  const inherent = having.filter(({ term }) => term.trait === undefined);
  const isAmbiguous = inherent.length === 0 && having.length > 1;
  const found = (inherent.length > 0 ? inherent : having).map((extension) => {
    const ref = extension.term.members[wanted.name] as Ref;
    return { file: extension.file, ref, bindings: bindingsIn(extension), isAmbiguous };
  });
  if (found.length > 0) return found;

  const defaults = extensions.map(({ file, term }) => {
    const trait = term.trait === undefined ? undefined : evaluate(context, file, term.trait);
    return trait?.kind === "instance" && !isPrelude(trait.file) ? search(context, trait, wanted) : [];
  });
  return defaults.find((meanings) => meanings.some(({ file }) => file)) ?? [];
}

function extensionsOf(context: Context, { file, term }: Instance): Extension[] {
  if (term.kind !== "class" || file.facts.package === undefined || isPrelude(file)) return [];

  return context.once("extensions", term, [], () => {
    const isElsewhere = context.file.facts.package !== file.facts.package;
    const packages = isElsewhere ? [file, context.file] : [file];

    return packages
      .flatMap((member) => findShared(context, member, extensionKey(term.name)))
      .flatMap((meaning) => (meaning.file ? extensionsAt(context, meaning.file, meaning.ref) : []))
      .filter(({ target }) =>
        alternativesOf(target).some((one) => one.kind === "instance" && one.term === term),
      );
  });
}

function extensionsAt(context: Context, file: SourceFile, ref: Ref): Extension[] {
  const term = termAt(file, ref);

  if (term.kind === "union") return term.items.flatMap((item) => extensionsAt(context, file, item));
  return term.kind === "extension" ? [{ file, term, target: evaluate(context, file, term.target) }] : [];
}
