import type { Term } from "../terms.ts";
import type { Value } from "./values.ts";

/** The key in `Bindings` of the receiver that a member was reached through. */
export const receiverKey: Term = { kind: "unknown" };

const circular: Value = { kind: "unknown" };

/**
 * What type parameters stand for, by their terms. Each is worked out when it is first asked for, since
 * the type arguments of most values never decide a call, and some are very large.
 */
export class Bindings {
  private known: Map<Term, Value | undefined> | undefined;

  constructor(
    private readonly find: (parameter: Term) => Value | undefined,
    /** How many other bindings a lookup may pass through. */
    readonly depth = 0,
  ) {}

  get(parameter: Term): Value | undefined {
    this.known ??= new Map();
    if (this.known.has(parameter)) return this.known.get(parameter);

    this.known.set(parameter, circular);
    const value = this.find(parameter);
    this.known.set(parameter, value);
    return value;
  }

  withReceiver(receiver: Value): Bindings {
    return new Bindings(
      (parameter) => (parameter === receiverKey ? receiver : this.get(parameter)),
      this.depth + 1,
    );
  }
}

export const noBindings = new Bindings(() => undefined);
