import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { describeRequests } from "./config/policy.ts";
import type { OutputSink } from "./sandbox/channel.ts";
import type { CommandResult } from "./sandbox/sandbox.ts";
import { captureWorkingTree, openSandboxes, type Workplace } from "./workplace.ts";

export interface ExecRequest {
  command: string[];
  timeoutSeconds?: number;
  onOutput?: OutputSink;
  signal: AbortSignal;
}

/** Runs one command on a snapshot of the working tree, in the current folder's place, and discards its changes. */
export async function execInSandbox(workplace: Workplace, request: ExecRequest): Promise<CommandResult> {
  const { attendant, project, settings } = workplace;
  const { command, onOutput, signal } = request;
  const { limits } = settings.sandbox;
  const timeoutSeconds = request.timeoutSeconds ?? limits.time;
  // The sandbox's credentials last as long as its limit allows.
  limits.time = Math.max(limits.time, timeoutSeconds);

  if (!workplace.approved) {
    attendant.notice(`Not granted until you run \`trust allow\`:\n${describeRequests(workplace)}`);
  }

  const sandboxes = await openSandboxes(workplace, false);
  signal.addEventListener("abort", () => void sandboxes.close(signal.reason));

  try {
    sandboxes.anticipate();
    const snapshot = await captureWorkingTree(workplace);
    signal.throwIfAborted();

    // Only the start is tried again: the command's output cannot be taken back.
    const sandbox = await sandboxes.retrying(() => sandboxes.lease(snapshot));
    if (sandbox.buildFailure)
      attendant.notice(`The project's build or set-up failed:\n${sandbox.buildFailure}`);

    const folder = relative(project.root, realpathSync("."));
    return await sandbox.exec(command, { folder, onOutput, timeoutSeconds, keepBytes: 64_000 });
  } finally {
    await sandboxes.close();
  }
}
