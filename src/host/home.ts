import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { messageOf, UsageError } from "./errors.ts";

/** The user's private data folder. It may not exist yet. */
export function trustHome(): string {
  return resolve(process.env.TRUST_HOME || envPaths("trust", { suffix: "" }).data);
}

/** A folder under TRUST_HOME, created so that only the user can enter it. */
export function homeFolder(...parts: string[]): string {
  const folder = join(trustHome(), ...parts);

  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (cause) {
    const remedy = "Set TRUST_HOME to a folder that you can write to.";
    throw new UsageError(`Cannot create ${folder}: ${messageOf(cause)}`, remedy, { cause });
  }
  return folder;
}
