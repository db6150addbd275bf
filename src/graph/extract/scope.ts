import { type Ref, refs } from "../terms.ts";

/**
 * - `hoisted`: a name means the scope's declaration of it, wherever in the scope that stands.
 * - `sequential`: a name means the latest declaration before it, here or further out.
 * - `items`: as `sequential`, but a name with no earlier declaration may mean a later one.
 */
export type ScopeKind = "hoisted" | "sequential" | "items";

export class Scope {
  readonly names = new Map<string, Ref>();
  /** Names used here that are bound when the whole file has been read. */
  readonly pending = new Map<string, Ref>();

  constructor(
    readonly kind: ScopeKind,
    readonly parent: Scope | undefined,
    /** The namespace in which a name that no scope binds is sought. */
    readonly namespace: Ref = parent?.namespace ?? refs.module,
  ) {}

  /** The declaration of a name, if what has been read so far settles it. */
  settled(name: string): Ref | undefined {
    return this.names.get(name) ?? (this.kind === "hoisted" ? undefined : this.parent?.settled(name));
  }

  /** The declaration of a name that was not settled where it was used. */
  final(name: string): Ref | undefined {
    return (this.kind === "sequential" ? undefined : this.names.get(name)) ?? this.parent?.final(name);
  }

  /** The nearest declaration read so far, in a scope of any kind. */
  visible(name: string): Ref | undefined {
    return this.names.get(name) ?? this.parent?.visible(name);
  }
}
