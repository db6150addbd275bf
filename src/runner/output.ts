import type { ChildProcess } from "node:child_process";
import type { Readable } from "node:stream";
import { outputWindow } from "../protocol/layout.ts";

export type OutputListener = (stream: "stdout" | "stderr", chunk: Buffer) => void;

const settleMs = 30;

// More than a socket holds, so that whatever comes after it was written by a background process.
const leftoverBytes = 4 * 1024 * 1024;

/** Passes on a command's output. When paced, a slow reader slows the command and nothing piles up. */
export class Output {
  private readonly pipes: Readable[] = [];
  private readonly closed: Promise<unknown>;
  private readonly paced: boolean;
  private unconsumed = 0;
  private allowance = Number.POSITIVE_INFINITY;
  private exited = false;

  constructor(child: ChildProcess, listener: OutputListener, { paced }: { paced: boolean }) {
    this.paced = paced;
    this.closed = new Promise((resolve) => child.once("close", resolve));

    for (const name of ["stdout", "stderr"] as const) {
      // A command that could not be started has no pipes.
      const pipe = child[name];
      if (!pipe) continue;

      this.pipes.push(pipe);
      pipe.on("data", (chunk: Buffer) => {
        if (this.allowance <= 0) return;

        this.allowance -= chunk.length;
        listener(name, chunk);
        if (this.paced) this.unconsumed += 1;
        if (this.isBehind() && !this.exited) pipe.pause();
      });
    }
  }

  consumed(): void {
    this.unconsumed -= 1;
    if (!this.isBehind()) this.resume();
  }

  /** Takes what the command left in its pipes, without waiting for background processes to close them. */
  async finish(): Promise<void> {
    this.exited = true;
    this.allowance = leftoverBytes;
    this.resume();

    // The immediate lets the loop read the pipes once more when the timer fires late.
    const settled = new Promise((resolve) => setTimeout(() => setImmediate(resolve), settleMs));
    await Promise.race([this.closed, settled]);

    this.allowance = 0;
  }

  private isBehind(): boolean {
    return this.unconsumed >= outputWindow;
  }

  private resume(): void {
    for (const pipe of this.pipes) pipe.resume();
  }
}
