import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { join } from "node:path";
import { packageRoot } from "../../../host/package-root.ts";

export interface Reaper {
  /** Says that everything was removed, so that there is nothing to reap. */
  dismiss(): void;
}

/**
 * Leaves a shell waiting on a pipe from this process. If the pipe closes without a word, as it does on
 * `kill -9`, the shell removes this owner's containers, even one that was created and never started.
 */
export function startReaper(engineAddress: string, owner: string): Reaper {
  const reap = [process.execPath, join(packageRoot, "dist/reaper.cjs"), engineAddress, owner];
  const shell = spawn("/bin/sh", ["-c", 'read -r word || exec "$@"', "trust-reaper", ...reap], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });

  shell.on("error", () => {}).unref();
  (shell.stdin as Socket).on("error", () => {}).unref();
  return { dismiss: () => void shell.stdin.end("done\n") };
}
