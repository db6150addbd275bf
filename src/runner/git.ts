import { spawn } from "node:child_process";
import type { Writable } from "node:stream";
import { places } from "../protocol/layout.ts";

export const gitFolder = `${places.state}/git`;

const env = {
  PATH: `${places.runtime}/bin`,
  GIT_DIR: gitFolder,
  GIT_WORK_TREE: places.workspace,
  GIT_CONFIG_NOSYSTEM: "1",
  LC_ALL: "C",
};

export interface RunningGit {
  input: Writable;
  output: Promise<string>;
}

/** Starts the runner's own git on its private repository, which the project's `.git` has no say in. */
export function startGit(...args: string[]): RunningGit {
  const child = spawn("git", args, { cwd: places.workspace, env });
  const chunks: Buffer[] = [];
  let errors = "";
  child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
  child.stderr.on("data", (chunk: Buffer) => {
    errors += chunk;
  });

  const output = new Promise<string>((resolve, reject) => {
    child.once("error", reject).once("close", (status) => {
      if (status === 0) resolve(String(Buffer.concat(chunks)));
      else reject(new Error(`git ${args[0]}: ${errors}`));
    });
  });
  // A fault reaches whoever awaits the output, however late.
  output.catch(() => {});
  child.stdin.on("error", () => {});
  return { input: child.stdin, output };
}

export function git(...args: string[]): Promise<string> {
  const { input, output } = startGit(...args);
  input.end();
  return output;
}
