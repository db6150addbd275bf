import type { FactsBuilder } from "../../extract/facts-builder.ts";
import type { Scope } from "../../extract/scope.ts";
import type { SyntaxNode } from "../../extract/syntax-tree.ts";
import { type Ref, refs } from "../../terms.ts";

/** One assignment to `self.name`. */
export interface Attribute {
  name: SyntaxNode;
  value: Ref;
  isDeclared: boolean;
}

export interface OpenClass {
  name: string;
  self: Ref;
  /** The class's body, which its methods do not see. */
  scope: Scope;
  outer: Scope;
  attributes: Attribute[];
}

/** What a branch bound, or nothing if it never reaches what follows. */
type Outcome = ReadonlyMap<string, Ref> | undefined;

/** The state of reading one Python file. */
export class Reader {
  class: OpenClass | undefined;
  /** The name of the method's first parameter. */
  selfName: string | undefined;
  yields: Ref[] = [];
  /** `@overload` signatures that wait for their implementation, by name. */
  readonly overloads = new Map<string, Ref[]>();
  /** Variables of the file or a class that have no annotation, and so hold whatever is assigned to them. */
  readonly untyped = new Set<Ref | undefined>();
  /** By a function's scope, the names that it declares `global`. */
  readonly globals = new Map<Scope, string[]>();
  private branch: { scope: Scope; before: Map<string, Ref | undefined> } | undefined;

  constructor(readonly out: FactsBuilder) {}

  bind(name: string, declaration: Ref): Ref {
    const { scope } = this.out;
    const before = this.branch?.scope === scope ? this.branch.before : undefined;

    if (before && !before.has(name)) before.set(name, scope.names.get(name));
    return this.out.bind(name, declaration);
  }

  /** Adds to the values of an untyped variable those that it is given from inside a function. */
  widen(variable: Ref | undefined, values: Ref[]): void {
    const term = this.out.terms[variable ?? refs.unknown];
    if (term?.kind === "declaration" && this.untyped.has(variable))
      term.value = this.out.union([term.value, ...values]);
  }

  /**
   * Reads branches of which one is taken, and leaves each name as any of the values that they give it.
   * A branch says whether it reaches what follows.
   */
  alternatives(branches: (() => boolean)[]): void {
    const { names } = this.out.scope;
    const bound = new Set<string>();
    const outcomes = branches.map((branch) => this.tryBranch(branch, bound)).filter((outcome) => !!outcome);

    for (const name of bound) {
      const values = outcomes.flatMap((outcome) => outcome.get(name) ?? names.get(name) ?? []);
      this.bind(name, values.length > 0 ? this.out.union(values) : (names.get(name) ?? refs.unknown));
    }
  }

  /** Reads a branch that may be skipped. */
  optional(branch: () => boolean): void {
    this.alternatives([branch, () => true]);
  }

  private tryBranch(read: () => boolean, bound: Set<string>): Outcome {
    const outer = this.branch;
    const { scope } = this.out;
    const before = new Map<string, Ref | undefined>();

    this.branch = { scope, before };
    const continues = read();
    this.branch = outer;

    const after = new Map<string, Ref>();
    for (const [name, earlier] of before) {
      bound.add(name);
      after.set(name, scope.names.get(name) ?? refs.unknown);
      if (earlier === undefined) scope.names.delete(name);
      else scope.names.set(name, earlier);
    }
    return continues ? after : undefined;
  }
}
