import { InfrastructureError } from "../../host/errors.ts";

const losses = {
  killed: [
    "The sandbox was killed",
    "Check whether something on this machine removes containers, then try again.",
  ],
  out_of_memory: ["The sandbox ran out of memory", "Raise sandbox.limits.memory."],
  unresponsive: ["The sandbox stopped answering", "Try again. On a busy machine, raise sandbox.limits.cpus."],
  protocol: [
    "The sandbox broke the protocol",
    "Code in it may be tampering with the runner. Read the change.",
  ],
  no_socket: [
    "The sandbox could not reach the hub's socket",
    "Under gVisor, register the runtime with --host-uds=open.",
  ],
  unfit_image: [
    "The runner cannot start in the sandbox's image",
    "Use a sandbox.image with glibc 2.28 or later.",
  ],
  hub_stopped: ["The hub stopped", "Try again, and trust starts a new one."],
  engine_stopped: ["The container engine stopped", "Start it, then try again."],
  image_removed: ["The sandbox's image was removed", "Try again, and trust makes it anew."],
} as const;

export type Loss = keyof typeof losses;

/** A sandbox ended before its work did. A new one may fare better, unless it ran out of memory. */
export class SandboxLostError extends InfrastructureError {
  override readonly name = "SandboxLostError";

  constructor(
    readonly loss: Loss,
    detail?: string,
  ) {
    const [fact, remedy] = losses[loss];
    super(detail ? `${fact}: ${detail}` : `${fact}.`, remedy);
  }

  /** Whether only this sandbox was lost, as can happen through what runs in it. */
  get isLocal(): boolean {
    return ["killed", "out_of_memory", "unresponsive", "protocol"].includes(this.loss);
  }
}

/** The runner could not do what it was asked, such as reading a file that is not there. */
export class RunnerError extends InfrastructureError {
  override readonly name = "RunnerError";

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message, "Try again. `trust doctor` checks the sandbox.");
  }
}

/** The project's dependencies could not be fetched. */
export class FetchError extends InfrastructureError {
  override readonly name = "FetchError";
}
