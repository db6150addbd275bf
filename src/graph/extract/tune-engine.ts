import { setFlagsFromString } from "node:v8";

/**
 * Indexing runs many small, mutually recursive functions for a second or two. Left to itself, V8 spends
 * more time inlining them into each other than that saves: about 40% of a cold index's CPU time.
 * Changing a flag voids Node's own code cache, so this is best done once the workers have started.
 */
export function tuneEngine(): void {
  setFlagsFromString("--no-turbo-inlining");
  setFlagsFromString("--semi-space-growth-factor=8");
  // Later versions have a cheaper compiler for warm code, and no such flag.
  if (process.versions.v8.startsWith("11.")) setFlagsFromString("--interrupt-budget=1000000");
}
