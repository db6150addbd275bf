import { setFlagsFromString } from "node:v8";

/**
 * Indexing runs many small, mutually recursive functions for a second or two. Left to itself, V8 spends
 * more time inlining them into each other than that saves: about 40% of a cold index's CPU time.
 */
export function tuneEngine(): void {
  setFlagsFromString("--no-turbo-inlining");
  // Later versions have a cheaper compiler for warm code, and no such flag.
  if (process.versions.v8.startsWith("11.")) setFlagsFromString("--interrupt-budget=1000000");
}
