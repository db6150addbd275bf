import { emptyMembers, type NamespaceTerm, type Ref, refs, type Term } from "../terms.ts";

const httpText = /^($|\/|https?:\/\/|(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|get|post|put|patch|delete)$)/;
const longestText = 300;

/** One file's terms, with short ways to write the common ones. */
export class TermList {
  /** What the file offers to its importers. */
  readonly exports: NamespaceTerm = { kind: "namespace", names: emptyMembers(), stars: [] };
  readonly terms: Term[] = [
    { kind: "unknown" },
    { kind: "primitive", name: "string" },
    { kind: "primitive", name: "scalar" },
    { kind: "primitive", name: "nothing" },
    this.exports,
  ];
  protected readonly modules = new Map<string, Ref>();
  private readonly builtins = new Map<string, Ref>();

  add(term: Term): Ref {
    return this.terms.push(term) - 1;
  }

  /** A place for a term that its own parts refer to. */
  reserve(): Ref {
    return this.add({ kind: "unknown" });
  }

  fill(ref: Ref, term: Term): Ref {
    this.terms[ref] = term;
    return ref;
  }

  member(object: Ref, name: string): Ref {
    return this.add({ kind: "member", object, name });
  }

  unwrap(value: Ref, name: string): Ref {
    return value === refs.unknown ? value : this.add({ kind: "unwrap", value, name });
  }

  instance(type: Ref, typeArgs: Ref[] = []): Ref {
    return this.add(typeArgs.length > 0 ? { kind: "instance", type, typeArgs } : { kind: "instance", type });
  }

  /** What a call gives, for a call that the source implies and does not spell out. */
  result(callee: Ref, args: Ref[] = []): Ref {
    return this.add({ kind: "call", callee, args });
  }

  /** A variable that is no symbol. Calling it is not a call of whatever it was given. */
  local(value: Ref): Ref {
    return this.add({ kind: "declaration", value });
  }

  alias(value: Ref): Ref {
    return this.add({ kind: "declaration", value, alias: true });
  }

  union(items: Ref[]): Ref {
    const distinct = [...new Set(items)].filter((item) => item !== refs.nothing);
    return distinct.length > 1 ? this.add({ kind: "union", items: distinct }) : (distinct[0] ?? refs.nothing);
  }

  intersection(items: Ref[]): Ref {
    return items.length > 1 ? this.add({ kind: "intersection", items }) : (items[0] ?? refs.unknown);
  }

  tuple(items: Ref[]): Ref {
    return this.add({ kind: "tuple", items });
  }

  /** A function with no type parameters, for which any number of arguments will do. */
  signature(parameters: Ref[], returns: Ref): Ref {
    return this.add({ kind: "function", typeParameters: [], parameters, least: 0, variadic: false, returns });
  }

  module(specifier: string): Ref {
    return this.once(this.modules, specifier, { kind: "module", specifier });
  }

  /** An instance of one of the prelude's types. Every prelude has an `Array`. */
  builtin(name: string, ...typeArgs: Ref[]): Ref {
    return this.instance(this.once(this.builtins, name, { kind: "builtin", name }), typeArgs);
  }

  /** A string. Its content is kept only if a route or a request could use it. */
  text(parts: (string | Ref)[]): Ref {
    const isPath = (part: string | Ref): boolean =>
      typeof part === "string" && part.length <= longestText && httpText.test(part);
    const hasPath =
      parts.length === 1 ? parts.some(isPath) : parts.some((part) => part !== "" && isPath(part));
    return hasPath ? this.add({ kind: "text", parts }) : refs.string;
  }

  /** The value of a variable with a declared type. A string keeps its text, since it may be a route's prefix. */
  declaredAs(type: Ref, initial: Ref = refs.unknown): Ref {
    return type === refs.string && this.terms[initial]?.kind === "text" ? initial : type;
  }

  /** `left + right`. */
  sum(left: Ref, right: Ref): Ref {
    const isText = this.terms[left]?.kind === "text" || this.terms[right]?.kind === "text";
    return isText ? this.add({ kind: "text", parts: [left, right] }) : left;
  }

  private once(known: Map<string, Ref>, key: string, term: Term): Ref {
    const ref = known.get(key) ?? this.add(term);
    known.set(key, ref);
    return ref;
  }
}
