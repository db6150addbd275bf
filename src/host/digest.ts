import { createHash } from "node:crypto";

/** A short, stable name for a JSON value, for cache keys and tags. */
export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 20);
}
