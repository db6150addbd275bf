import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

export const entryPoint = fileURLToPath(new URL("../../bin/run.js", import.meta.url));

export interface CliOptions {
  cwd: string;
  env?: Record<string, string | undefined>;
  input?: string;
  /** Another copy of trust, or a script that starts it. */
  entry?: string;
}

/** Starts the built CLI, as a user would. */
export function startTrust(args: string[], { cwd, env, input = "", entry = entryPoint }: CliOptions) {
  const child = spawn(process.execPath, [entry, ...args], { cwd, env: { ...process.env, ...env } });
  child.stdin.end(input);

  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }

  const result = once(child, "close").then(([status]) => ({ status: status as number | null, ...output }));
  return { child, result };
}

export function trust(args: string[], options: CliOptions) {
  return startTrust(args, options).result;
}
