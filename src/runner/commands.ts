import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import { constants } from "node:os";
import { resolve } from "node:path";
import { HeadAndTail } from "../protocol/head-and-tail.ts";
import { places } from "../protocol/layout.ts";
import type { Answer, Requests } from "../protocol/messages.ts";
import { ExhaustionWatch } from "./exhaustion.ts";
import { Output, type OutputListener } from "./output.ts";

export class Commands {
  private env: NodeJS.ProcessEnv;
  private readonly imageEnv: NodeJS.ProcessEnv;
  private readonly outputs = new Map<number, Output>();

  constructor(imageEnv: NodeJS.ProcessEnv) {
    this.imageEnv = { ...imageEnv, HOME: places.home };
    this.env = this.imageEnv;
  }

  configure({ env, path }: Requests["configure"]): void {
    this.env = { ...this.imageEnv, PATH: [...path, this.imageEnv.PATH].join(":"), ...env };
  }

  consumed(id: number): void {
    this.outputs.get(id)?.consumed();
  }

  async run(
    id: number,
    request: Requests["exec"],
    stream: OutputListener,
  ): Promise<[Answer<"exec">, Buffer?]> {
    const [program = "", ...args] = request.command;
    // A folder that is empty or ignored is in no snapshot.
    const cwd = resolve(places.workspace, request.folder);
    if (cwd !== places.workspace) mkdirSync(cwd, { recursive: true });

    const exhaustion = new ExhaustionWatch();
    const child = spawn(program, args, {
      cwd,
      env: { ...this.env, ...request.env },
      stdio: ["ignore", "pipe", "pipe"],
      detached: true,
    });

    const kept = request.keepBytes === undefined ? undefined : new HeadAndTail(request.keepBytes);
    const listener: OutputListener = kept ? (_stream, chunk) => kept.add(chunk) : stream;
    const output = new Output(child, listener, { paced: !kept });
    this.outputs.set(id, output);

    let timedOut = false;
    const deadline = setTimeout(() => {
      timedOut = true;
      killEverythingElse();
    }, request.timeoutMs);

    const status = await exitStatus(child, (message) => listener("stderr", Buffer.from(message)));
    clearTimeout(deadline);
    await output.finish();
    this.outputs.delete(id);

    const outcome = timedOut ? "timeout" : status === 0 ? "exited" : (exhaustion.cause() ?? "exited");
    return [{ outcome, status }, kept?.bytes()];
  }
}

/** The status as a shell would give it. */
function exitStatus(child: ChildProcess, report: (message: string) => void): Promise<number> {
  return new Promise((settle) => {
    child.once("exit", (code, signal) => settle(code ?? 128 + constants.signals[signal ?? "SIGKILL"]));
    child.once("error", ({ code, message }: NodeJS.ErrnoException) => {
      report(`${child.spawnfile}: ${code === "ENOENT" ? "command not found" : message}\n`);
      settle(code === "ENOENT" ? 127 : 126);
    });
  });
}

// One signal to every process but init and the runner: neither a new session nor a fork loop escapes it.
function killEverythingElse(): void {
  try {
    process.kill(-1, "SIGKILL");
  } catch {
    // Nothing was left to kill.
  }
}
