import { spawn } from "node:child_process";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { DiskFullError, meansDiskFull } from "./disk.ts";
import { codeOf, InfrastructureError, TrustError, UsageError } from "./errors.ts";

export interface GitOptions {
  cwd: string;
  env?: Record<string, string>;
  input?: string | Buffer | AsyncIterable<string | Uint8Array>;
  /** Exit codes other than 0 that are answers and not faults. */
  accept?: number[];
}

// A repository's own configuration must not make git start a program or reach a remote. Filters and diff
// drivers have no such switch, so callers use only plumbing that does not read working-tree content.
const safeSettings = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "protocol.allow=never",
  "commit.gpgSign=false",
  "gc.auto=0",
].flatMap((setting) => ["-c", setting]);

const safeVariables = {
  GIT_OPTIONAL_LOCKS: "0",
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "",
  LC_ALL: "C",
};

// Inside a git hook these name the hook's repository, not the one that a call is about.
const locationVariable = /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|PREFIX|NAMESPACE)$/;

export class GitError extends InfrastructureError {
  override readonly name = "GitError";
}

/** Runs git on the host and yields its output as it comes. */
export async function* gitStream(args: string[], options: GitOptions): AsyncGenerator<Buffer> {
  const inherited = Object.entries(process.env).filter(([name]) => !locationVariable.test(name));
  const child = spawn("git", [...safeSettings, ...args], {
    cwd: options.cwd,
    env: { ...Object.fromEntries(inherited), ...safeVariables, ...options.env },
  });
  const ended = new Promise<number | null | Error>((resolve) => {
    child.once("error", resolve).once("close", resolve);
  });
  const errorOutput = buffer(child.stderr).catch(() => Buffer.alloc(0));
  // A broken pipe only repeats what git's exit status says; a fault of the input itself is the real cause.
  const inputFault = pipeline(Readable.from(options.input ?? []), child.stdin).catch(
    (error: unknown) => error,
  );

  try {
    yield* child.stdout;

    const status = await ended;
    const fault = await inputFault;
    if (fault instanceof TrustError) throw fault;
    if (status instanceof Error) throw startFault(status);
    if (status !== 0 && !options.accept?.includes(status ?? -1))
      throw exitFault(args, String(await errorOutput));
  } finally {
    child.kill();
  }
}

export async function gitBytes(args: string[], options: GitOptions): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of gitStream(args, options)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** Git's output as text, less the final newline. */
export async function git(args: string[], options: GitOptions): Promise<string> {
  return String(await gitBytes(args, options)).replace(/\n$/, "");
}

/** The fields of a command that was given `-z`. */
export async function gitFields(args: string[], options: GitOptions): Promise<string[]> {
  return String(await gitBytes(args, options))
    .split("\0")
    .slice(0, -1);
}

function startFault(cause: Error): TrustError {
  if (codeOf(cause) === "ENOENT") {
    return new UsageError("git was not found.", "Install git 2.32 or later, and put it on the PATH.", {
      cause,
    });
  }
  return new GitError(`git did not start: ${cause.message}`, "Try again.", { cause });
}

function exitFault(args: string[], output: string): TrustError {
  if (meansDiskFull(output)) return new DiskFullError("The disk");
  return new GitError(`git ${args[0]} failed: ${output.trim()}`, "Fix what git reports, then try again.");
}
