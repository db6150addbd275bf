import { InfrastructureError } from "./errors.ts";

export class DiskFullError extends InfrastructureError {
  override readonly name = "DiskFullError";

  constructor(disk = "The container engine's disk") {
    super(`${disk} is full.`, "Free some space (`trust prune` removes trust's caches), then try again.");
  }
}

/** Whether a message from the system, git, SQLite or the engine says that a disk is full. */
export function meansDiskFull(message: string): boolean {
  return /no space left on device|ENOSPC|database or disk is full/i.test(message);
}
