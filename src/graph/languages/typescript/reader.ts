import type { FactsBuilder } from "../../extract/facts-builder.ts";
import type { Scope } from "../../extract/scope.ts";
import { type Members, type NamespaceTerm, type Ref, refs, type Term } from "../../terms.ts";

/** What is known of a name or a path such as `a.b` on the branch being read. */
export type Narrowing = { type: Ref } | { guard: Ref };

/** What `this` means. */
export interface Receiver {
  value: Ref;
  /** Where `this.x = …` declares a member, as it does in JavaScript. */
  fields?: { members: Members; container: string };
}

/** The state of reading one TypeScript or JavaScript file. */
export class Reader {
  receiver: Receiver = { value: refs.unknown };
  narrowings: ReadonlyMap<string, Narrowing> = new Map();
  /** The type that the function being read is to return. */
  expectedReturn: Ref | undefined;
  /** Where `export` puts a name. */
  namespace: NamespaceTerm;
  /** The scope of the file or namespace being read, whose variables are symbols. */
  topScope: Scope;
  /** The scope that `var` declares in. */
  functionScope: Scope;
  /** Declarations of functions that so far have only signatures. */
  readonly overloads = new Set<Ref>();
  /** By a constructor function's name, the members of what it makes. */
  readonly prototypes = new Map<string, Members>();
  /** By declaration, the members that are assigned to it from outside. */
  readonly attached = new Map<Ref, Members>();
  readonly isJavaScript: boolean;
  readonly isAmbient: boolean;
  private readonly evolving = new Set<Term | undefined>();

  constructor(readonly out: FactsBuilder) {
    this.isJavaScript = /\.[cm]?jsx?$/.test(out.path);
    this.isAmbient = /\.d\.[cm]?ts$/.test(out.path);
    this.namespace = out.exports;
    this.topScope = out.scope;
    this.functionScope = out.scope;
  }

  /** The value of a variable with neither type nor initial value, which is whatever is assigned to it. */
  evolve(): Ref {
    const term: Term = { kind: "union", items: [] };
    this.evolving.add(term);
    return this.out.add(term);
  }

  assign(declaration: Ref | undefined, value: Ref): void {
    const term = this.out.termOf(declaration);
    if (term?.kind === "union" && this.evolving.has(term)) term.items.push(this.out.local(value));
  }

  /** Makes a name that was just bound visible in the whole function. */
  hoist(name: string): void {
    const { names } = this.functionScope;
    if (!names.has(name)) names.set(name, this.out.name(name));
  }

  bind(name: string, declaration: Ref): Ref {
    this.forget(name);
    return this.out.bind(name, declaration);
  }

  /** Drops what was known of a name, or of a path and those under it. */
  forget(path: string): void {
    if (this.narrowings.size === 0) return;

    const kept = [...this.narrowings].filter(([known]) => known !== path && !known.startsWith(`${path}.`));
    this.narrowings = new Map(kept);
  }

  withReceiver<T>(receiver: Receiver, read: () => T): T {
    const outer = this.receiver;
    this.receiver = receiver;
    const result = read();
    this.receiver = outer;
    return result;
  }

  block<T>(read: () => T): T {
    const outer = this.narrowings;
    const result = this.out.scoped("hoisted", read);
    this.narrowings = outer;
    return result;
  }
}
