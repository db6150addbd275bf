import type { Term } from "../terms.ts";
import type { SourceFile, Value } from "./values.ts";

/** The project's files, as resolution reads them. */
export interface Codebase {
  file(path: string): SourceFile | undefined;
  /** The path that a file's specifier means, if that is in the project. */
  moduleFor(file: SourceFile, specifier: string): string | undefined;
  /** The files of a package that share a declaration under a key, in the order of their paths. */
  sharing(packageName: string, key: string): SourceFile[];
}

// Types can expand without end. These stop one site's evaluation, at many times what real code needs.
const stepsPerSite = 20_000;
const deepest = 160;

/**
 * The state of resolving one file. Nothing is remembered from file to file, so a file's edges do not
 * depend on which others were resolved before it, and a sync gives what a fresh index would.
 */
export class Context {
  /** The keys of all that was looked up by name. A change to any of them calls for resolving again. */
  readonly reads = new Set<string>();
  private readonly memories = new Map<string, Map<unknown, unknown>>();
  private readonly values = new Map<Term, Value | null>();
  private steps = 0;
  private depth = 0;

  constructor(
    readonly codebase: Codebase,
    readonly file: SourceFile,
  ) {}

  startSite(): void {
    this.steps = 0;
  }

  /** Runs one step of a recursion, or gives `otherwise` when the site has had its share. */
  step<T>(otherwise: T, work: () => T): T {
    if (++this.steps > stepsPerSite || this.depth > deepest) return otherwise;

    this.depth++;
    const result = work();
    this.depth--;
    return result;
  }

  /** A term's value, computed once. A term that needs its own value gets `otherwise`. */
  valueOnce(term: Term, otherwise: Value, compute: () => Value): Value {
    const known = this.values.get(term);
    if (known !== undefined) return known ?? otherwise;

    this.values.set(term, null);
    const value = this.step(otherwise, compute);
    this.values.set(term, value);
    return value;
  }

  /** As `valueOnce`, for the other things that are worked out from a term. */
  once<T>(topic: string, key: unknown, otherwise: T, compute: () => T): T {
    let memory = this.memories.get(topic);
    if (!memory) {
      memory = new Map();
      this.memories.set(topic, memory);
    }
    if (memory.has(key)) return memory.get(key) as T;

    memory.set(key, otherwise);
    const result = this.step(otherwise, compute);
    memory.set(key, result);
    return result;
  }
}
