import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const entryPoint = fileURLToPath(new URL("../../bin/run.js", import.meta.url));

export interface CliOptions {
  cwd: string;
  env?: Record<string, string | undefined>;
  input?: string;
}

/** Starts the built CLI, as a user would. */
export function startTrust(args: string[], { cwd, env, input = "" }: CliOptions) {
  const child = spawn(process.execPath, [entryPoint, ...args], { cwd, env: { ...process.env, ...env } });
  child.stdin.end(input);

  const status = new Promise<number | null>((resolve) => child.once("close", resolve));
  const result = Promise.all([status, text(child.stdout), text(child.stderr)]).then(
    ([status, stdout, stderr]) => ({ status, stdout, stderr }),
  );
  return { child, result };
}

export function trust(args: string[], options: CliOptions) {
  return startTrust(args, options).result;
}
