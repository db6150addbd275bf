import type { NatsConnection, Subscription } from "@nats-io/transport-node";
import { DiskFullError, meansDiskFull } from "../../host/disk.ts";
import { decodeFrame, encodeFrame } from "../../protocol/frame.ts";
import { heartbeatMs, outputWindow, subjects } from "../../protocol/layout.ts";
import {
  type Answer,
  answers,
  type FromRunner,
  fromRunner,
  type Operation,
  type Requests,
} from "../../protocol/messages.ts";
import { RunnerError, SandboxLostError } from "./faults.ts";

export type OutputSink = (stream: "stdout" | "stderr", chunk: Buffer) => void | Promise<void>;

interface AskOptions {
  body?: Uint8Array;
  deadlineMs?: number;
  onOutput?: OutputSink;
}

interface Pending {
  resolve(answer: unknown, body: Buffer): void;
  reject(error: Error): void;
  onOutput?: OutputSink;
  unconsumed: number;
}

// The window, plus what the runner may flush when a command exits.
const maxUnconsumedBytes = (outputWindow + 128) * 64 * 1024;

/** The conversation with one runner. Nothing that it says is believed before it is checked. */
export class Channel {
  /** Resolves when the runner is listening. */
  readonly ready: Promise<unknown>;
  private readonly subscription: Subscription;
  private readonly heartbeat: NodeJS.Timeout;
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  private fault?: Error;

  constructor(
    private readonly connection: NatsConnection,
    private readonly sandbox: string,
  ) {
    this.subscription = connection.subscribe(subjects.fromRunner(sandbox), {
      callback: (_error, message) => this.receive(message.data),
    });
    this.heartbeat = setInterval(() => this.send({ type: "heartbeat" }), heartbeatMs).unref();

    this.ready = this.expect(0, { deadlineMs: 120_000 }, () => ({}));
    this.ready.catch(() => {});
  }

  get isOpen(): boolean {
    return !this.fault;
  }

  async ask<Name extends Operation>(
    type: Name,
    request: Requests[Name],
    options: AskOptions = {},
  ): Promise<Answer<Name> & { body: Buffer }> {
    if (this.fault) throw this.fault;

    const id = ++this.lastId;
    this.send({ type, id, request }, options.body);
    return this.expect(id, options, (answer, body) => ({
      ...(answers[type].parse(answer) as Answer<Name>),
      body,
    }));
  }

  /** Fails what is waiting, and everything asked later. */
  close(fault: Error): void {
    this.fault ??= fault;
    clearInterval(this.heartbeat);
    this.subscription.unsubscribe();
    for (const { reject } of this.pending.values()) reject(this.fault);
  }

  private expect<T>(
    id: number,
    options: AskOptions,
    check: (answer: unknown, body: Buffer) => T,
  ): Promise<T> {
    const giveUp = (): void => this.close(new SandboxLostError("unresponsive"));
    const deadline = setTimeout(giveUp, options.deadlineMs ?? 600_000);

    return new Promise<T>((resolve, reject) => {
      const { onOutput } = options;
      this.pending.set(id, {
        resolve: (answer, body) => resolve(check(answer, body)),
        reject,
        onOutput,
        unconsumed: 0,
      });
    }).finally(() => {
      clearTimeout(deadline);
      this.pending.delete(id);
    });
  }

  private send(header: object, body?: Uint8Array): void {
    // Whoever watches the connection closes the channel, with the reason.
    if (this.connection.isClosed()) return;
    this.connection.publish(subjects.toRunner(this.sandbox), encodeFrame(header, body));
  }

  private receive(bytes: Uint8Array): void {
    try {
      const { header, body } = decodeFrame(bytes);
      this.dispatch(fromRunner.parse(header), body);
    } catch {
      this.close(new SandboxLostError("protocol"));
    }
  }

  private dispatch(message: FromRunner, body: Buffer): void {
    const id = message.type === "ready" ? 0 : message.id;
    const pending = this.pending.get(id);
    if (!pending) throw new Error("Nothing was asked.");

    if (message.type === "ready") pending.resolve({}, body);
    else if (message.type === "answer") pending.resolve(message.answer, body);
    else if (message.type === "output") this.forward(id, pending, message.stream, body);
    else if (meansDiskFull(message.message)) pending.reject(new DiskFullError());
    else pending.reject(new RunnerError(message.code, message.message));
  }

  private forward(id: number, pending: Pending, stream: "stdout" | "stderr", chunk: Buffer): void {
    // An empty piece still takes memory while it waits.
    const weight = chunk.length + 256;
    pending.unconsumed += weight;
    if (!pending.onOutput || pending.unconsumed > maxUnconsumedBytes) throw new Error("Unasked output.");

    const consumed = (): void => {
      pending.unconsumed -= weight;
      this.send({ type: "consumed", id });
    };
    Promise.resolve(pending.onOutput(stream, chunk)).then(consumed, (error: Error) => this.close(error));
  }
}
