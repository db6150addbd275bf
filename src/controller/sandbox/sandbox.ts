import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import type { NatsConnection } from "@nats-io/transport-node";
import { DiskFullError } from "../../host/disk.ts";
import { InfrastructureError, UsageError } from "../../host/errors.ts";
import { formatSize } from "../../host/units.ts";
import { headAndTail } from "../../protocol/head-and-tail.ts";
import { chunkBytes, places } from "../../protocol/layout.ts";
import type { ChangedPath, Requests } from "../../protocol/messages.ts";
import type { Limits, Service } from "../config/sandbox-settings.ts";
import { emptySnapshot, type Snapshot, type SnapshotStore } from "../workspace/snapshots.ts";
import { Channel, type OutputSink } from "./channel.ts";
import { RunnerError, SandboxLostError } from "./faults.ts";
import type { Container, Launcher } from "./launcher.ts";

export interface ExecOptions {
  /** Relative to the project. */
  folder?: string;
  env?: Record<string, string>;
  timeoutSeconds?: number;
  /** Takes all output as it comes. Without it, the result holds the head and the tail. */
  onOutput?: OutputSink;
  keepBytes?: number;
}

export interface CommandResult {
  outcome: "exited" | "timeout" | "out_of_memory";
  status: number;
  output: string;
}

/** A command's output, and under it how the command ended. */
export function describeResult({ outcome, status, output }: CommandResult, more = ""): string {
  const ending = {
    exited: `exit status ${status}`,
    timeout: "timed out",
    out_of_memory: "ran out of memory",
  };
  return `${stripVTControlCharacters(output).trimEnd()}\n[${ending[outcome]}${more}]`.trimStart();
}

const graceMs = 15_000;
const serviceStartMs = 120_000;

// Long enough for an agent's stage. A sandbox that outlives its credentials is lost, and replaced.
const credentialSeconds = 2 * 3600;

/** A running container, used through its runner. It is the same under every launcher. */
export class Sandbox {
  /** The snapshot that the workspace was last made equal to. */
  snapshot: Snapshot = emptySnapshot;
  /** The output of the project's build or set-up, if that failed. */
  buildFailure?: string;
  /** Until something is run or written, the workspace is known to equal `snapshot`. */
  private isUntouched = true;

  private constructor(
    readonly id: string,
    readonly connection: NatsConnection,
    private readonly channel: Channel,
    private readonly container: Container,
    readonly limits: Limits,
  ) {}

  static async start(launcher: Launcher, image: string, limits: Limits): Promise<Sandbox> {
    const id = randomBytes(12).toString("hex");
    const { connection, credentialsFor } = await launcher.bus();
    const jwt = await credentialsFor(id, credentialSeconds + limits.time);
    if (connection.isClosed()) throw await launcher.explainDisconnection();

    const channel = new Channel(connection, id);
    let container: Container | undefined;
    try {
      container = await launcher.start(image, { TRUST_SANDBOX: id, TRUST_NATS_JWT: jwt });
      void container.ended.then((fault) => channel.close(fault));
      await channel.ready;
      return new Sandbox(id, connection, channel, container, limits);
    } catch (error) {
      channel.close(error as Error);
      await container?.remove();
      throw error;
    }
  }

  get isAlive(): boolean {
    return this.channel.isOpen;
  }

  async startService(name: string, service: Service): Promise<void> {
    const { ended } = await this.container.startService(service);
    const deadline = performance.now() + serviceStartMs;
    const remedy = `Check the image, port and env of sandbox.services.${name}.`;

    while (!(await this.channel.ask("probePort", { port: service.port })).open) {
      const output = await Promise.race([ended, sleep(50)]);
      if (output !== undefined)
        throw new InfrastructureError(`The service ${name} exited:\n${output}`, remedy);
      if (performance.now() > deadline) {
        throw new InfrastructureError(
          `The service ${name} did not open port ${service.port} in 2 minutes.`,
          remedy,
        );
      }
    }
  }

  async configure(settings: Requests["configure"]): Promise<void> {
    await this.channel.ask("configure", settings);
  }

  /** Makes the workspace equal a snapshot, sending only what the sandbox lacks. */
  async sync(
    store: SnapshotStore,
    tree: Snapshot,
    options: { tag?: string; discard?: string[] } = {},
  ): Promise<void> {
    if (tree !== this.snapshot) await this.sendObjects(store.pack(tree, this.snapshot));

    const from = this.isUntouched && this.snapshot !== emptySnapshot ? this.snapshot : undefined;
    // A long list of paths would not fit in one message.
    const batches = batched(options.discard ?? [], 200);
    for (const discard of batches)
      await this.channel.ask("checkout", { tree, from, tag: options.tag, discard });
    this.snapshot = tree;
  }

  /** What differs from the snapshot, as the runner reports it. It has not been screened. */
  async changes(): Promise<ChangedPath[]> {
    const changes = new Map<string, ChangedPath>();

    for (let offset = 0, total = 1; offset < total; ) {
      const page = await this.channel.ask("changes", { offset });
      total = page.total;
      offset += page.paths.length;
      if (total > this.limits.files || (page.paths.length === 0 && offset < total)) {
        throw new SandboxLostError("protocol", "it reports more changes than sandbox.limits.files allows.");
      }
      for (const change of page.paths) changes.set(change.path, change);
    }
    return [...changes.values()];
  }

  /** Treats the untracked files that exist now, such as a build's output, as no change. */
  async ignoreUntracked(): Promise<void> {
    await this.channel.ask("ignoreUntracked", {});
  }

  async exec(command: string[], options: ExecOptions = {}): Promise<CommandResult> {
    const { folder = ".", env = {}, keepBytes = 8_000, onOutput } = options;
    const timeoutMs = (options.timeoutSeconds ?? this.limits.time) * 1000;
    this.isUntouched = false;

    const { outcome, status, body } = await this.channel.ask(
      "exec",
      { command, folder, env, timeoutMs, keepBytes: onOutput ? undefined : keepBytes },
      { deadlineMs: timeoutMs + graceMs, onOutput: onOutput && this.limited(onOutput) },
    );
    if (outcome === "disk_full") throw new DiskFullError();
    return { outcome, status, output: headAndTail(String(body), keepBytes + 1_000) };
  }

  /** Runs a script that stops at its first failing command. `args` are its "$@". */
  shell(script: string, args: string[] = [], options?: ExecOptions): Promise<CommandResult> {
    return this.exec(["sh", "-ec", script, "sh", ...args], options);
  }

  /** Runs the runner's own git on its own index, which is there whatever the image and the project's .git hold. */
  git(args: string[], options: ExecOptions = {}): Promise<CommandResult> {
    const env = { GIT_DIR: `${places.state}/git`, GIT_WORK_TREE: places.workspace };
    return this.exec([`${places.runtime}/bin/git`, "-c", "core.quotePath=false", ...args], {
      ...options,
      env,
    });
  }

  async read(path: string, maxBytes: number): Promise<Buffer> {
    const chunks: Buffer[] = [];

    for (let offset = 0; ; ) {
      const { size, body } = await this.channel.ask("read", { path, offset });
      chunks.push(body);
      offset += body.length;

      if (Math.max(size, offset) > maxBytes)
        throw new RunnerError("EFBIG", `${path} is larger than ${formatSize(maxBytes)}`);
      if (offset >= size || body.length < chunkBytes) return Buffer.concat(chunks);
    }
  }

  async write(path: string, content: string): Promise<void> {
    const bytes = Buffer.from(content);
    this.isUntouched = false;

    for (let offset = 0; offset === 0 || offset < bytes.length; offset += chunkBytes) {
      const body = bytes.subarray(offset, offset + chunkBytes);
      await this.channel.ask("write", { path, append: offset > 0 }, { body });
    }
  }

  /** The loopback port, inside the sandbox, that leads to the egress proxy. */
  async openProxy(): Promise<number> {
    return (await this.channel.ask("openProxy", {})).port;
  }

  saveAs(key: string): Promise<string> {
    return this.container.saveAs(key);
  }

  /** Removes the container. Whatever is still waiting on it fails with `reason`. */
  async remove(reason: Error = new SandboxLostError("killed")): Promise<void> {
    this.channel.close(reason);
    await this.container.remove();
  }

  private async sendObjects(pack: AsyncIterable<Buffer>): Promise<void> {
    const inFlight: Promise<unknown>[] = [];

    for await (const piece of pack) {
      for (let offset = 0; offset < piece.length; offset += chunkBytes) {
        const sent = this.channel.ask("objects", {}, { body: piece.subarray(offset, offset + chunkBytes) });
        sent.catch(() => {});
        if (inFlight.push(sent) > 32) await inFlight.shift();
      }
    }
    await Promise.all(inFlight);
  }

  private limited(sink: OutputSink): OutputSink {
    let bytes = 0;

    return async (stream, chunk) => {
      bytes += chunk.length;
      if (bytes <= this.limits.output) return sink(stream, chunk);
      throw new UsageError(
        `The command printed more than ${formatSize(this.limits.output)}, which is the limit.`,
        "Make it print less, or raise sandbox.limits.output.",
      );
    };
  }
}

/** Always at least one batch. */
function batched<T>(items: T[], size: number): T[][] {
  const count = Math.max(1, Math.ceil(items.length / size));
  return Array.from({ length: count }, (_item, index) => items.slice(index * size, (index + 1) * size));
}
