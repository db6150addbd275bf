import type { Entries, Snapshot } from "../workspace/snapshots.ts";
import type { SandboxContext } from "./context.ts";
import type { Launcher } from "./launcher.ts";
import type { Origin } from "./origins.ts";
import { Sandbox } from "./sandbox.ts";

interface Waiting {
  image: string;
  since: number;
  /** The files that it was given while it waited. */
  files?: Promise<Entries>;
  /** Undefined when it failed to start. Whoever needs it then starts another, and meets the fault. */
  sandbox: Promise<Sandbox | undefined>;
}

const maxWaitMs = 30 * 60_000;

/** Owns every sandbox of a controller, and keeps one waiting in which nothing has run. */
export class Pool {
  private readonly running = new Set<Sandbox>();
  private readonly busy = new Set<Promise<unknown>>();
  private waiting?: Waiting;
  private closedBy?: Error;

  constructor(
    private readonly launcher: Launcher,
    private readonly context: SandboxContext,
  ) {}

  /** A new sandbox with no services, for a fetch. */
  start(image: string): Promise<Sandbox> {
    const started = async (): Promise<Sandbox> => {
      if (this.closedBy) throw this.closedBy;

      const sandbox = await Sandbox.start(this.launcher, image, this.context.settings.limits);
      this.running.add(sandbox);
      if (this.closedBy) this.discard(sandbox);
      return sandbox;
    };
    return this.track(started());
  }

  /** A sandbox with its services, in which nothing has run. */
  async take(origin: Origin, snapshot: Snapshot): Promise<Sandbox> {
    if (!this.isWaiting(origin.image) || (await this.holdsMoreThan(snapshot))) this.dismiss();

    const waiting = this.waiting;
    this.waiting = undefined;
    const sandbox = await waiting?.sandbox;
    if (sandbox?.isAlive) return sandbox;

    if (sandbox) this.discard(sandbox);
    return this.startWithServices(origin);
  }

  /** Starts the next sandbox now. Given a snapshot, it will later need only what has changed since. */
  prepare(origin: Origin, snapshot?: Snapshot): void {
    if (this.isWaiting(origin.image)) return;
    this.dismiss();

    const filled = async (): Promise<Sandbox> => {
      const sandbox = await this.startWithServices(origin);
      if (snapshot) await this.orDiscard(sandbox, sandbox.sync(this.context.store, snapshot));
      return sandbox;
    };
    const files = snapshot ? this.context.store.entries(snapshot) : undefined;
    this.waiting = {
      image: origin.image,
      since: Date.now(),
      files,
      sandbox: this.track(filled().catch(() => undefined)),
    };
  }

  /** Resolves when no sandbox is being started or removed. */
  async settled(): Promise<void> {
    while (this.busy.size > 0) await Promise.allSettled(this.busy);
  }

  /** Removes a sandbox, without making the caller wait. */
  discard(sandbox: Sandbox): void {
    if (this.running.delete(sandbox)) void this.track(sandbox.remove(this.closedBy));
  }

  /** Discards the sandbox if its set-up fails. */
  async orDiscard(sandbox: Sandbox, setUp: Promise<unknown>): Promise<void> {
    try {
      await setUp;
    } catch (error) {
      this.discard(sandbox);
      throw error;
    }
  }

  /** Removes every sandbox. Work in them, and any later start, fails with `reason`. */
  async close(reason: Error): Promise<void> {
    this.closedBy ??= reason;
    for (const sandbox of this.running) this.discard(sandbox);
    await this.settled();
  }

  /** A file that has left the project, perhaps because it is a secret, would linger among the git objects. */
  private async holdsMoreThan(snapshot: Snapshot): Promise<boolean> {
    const held = await this.waiting?.files;
    const wanted = held && (await this.context.store.entries(snapshot));
    return [...(held?.keys() ?? [])].some((path) => !wanted?.has(path));
  }

  private async startWithServices({ image, snapshot }: Origin): Promise<Sandbox> {
    const sandbox = await this.start(image);
    sandbox.snapshot = snapshot;

    const services = Object.entries(this.context.settings.services);

    await this.orDiscard(
      sandbox,
      Promise.all(services.map(([name, service]) => sandbox.startService(name, service))),
    );
    return sandbox;
  }

  private isWaiting(image: string): boolean {
    return this.waiting?.image === image && Date.now() - this.waiting.since < maxWaitMs;
  }

  private dismiss(): void {
    void this.waiting?.sandbox.then((sandbox) => sandbox && this.discard(sandbox));
    this.waiting = undefined;
  }

  private track<T>(work: Promise<T>): Promise<T> {
    const forget = (): void => void this.busy.delete(work);
    this.busy.add(work);
    work.then(forget, forget);
    return work;
  }
}
