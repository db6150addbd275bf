import type { Graph } from "../../graph/graph.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import { type ChangeRules, type Collected, collectChanges } from "../workspace/change-set.ts";
import { snapshotGraph } from "../workspace/snapshot-graph.ts";
import type { Snapshot } from "../workspace/snapshots.ts";

/** An agent's place of work: a snapshot, and one sandbox that is leased when a tool first needs it. */
export class Workbench {
  /** The agent's accepted work so far. */
  snapshot: Snapshot;
  private sandbox?: Sandbox;
  private hasRunCommands = false;
  private notes: string[] = [];

  constructor(
    private readonly sandboxes: Sandboxes,
    snapshot: Snapshot,
    private readonly rules: ChangeRules,
  ) {
    this.snapshot = snapshot;
  }

  /** Runs `work` in the sandbox. If that is lost, it runs again in a new one, from the same snapshot. */
  use<T>(work: (sandbox: Sandbox) => Promise<T>): Promise<T> {
    return this.sandboxes.retrying(async () => work(await this.leased()));
  }

  /** Runs `work`, then keeps what it changed within the rules and undoes the rest. */
  change<T>(work: (sandbox: Sandbox) => Promise<T>): Promise<{ value: T } & Collected> {
    return this.use(async (sandbox) => {
      const value = await work(sandbox);
      const collected = await collectChanges(sandbox, this.sandboxes.context.store, this.rules);
      this.snapshot = collected.snapshot;
      return { value, ...collected };
    });
  }

  graph(): Graph {
    return snapshotGraph(this.sandboxes.context.store, this.snapshot);
  }

  /** Moves to a snapshot that was made elsewhere: by an install, or before a resume. */
  moveTo(snapshot: Snapshot): void {
    if (snapshot !== this.snapshot) this.release();
    this.snapshot = snapshot;
  }

  /** From now on the agent may rely on processes and ignored files, so it is told when they are lost. */
  noteCommand(): void {
    this.hasRunCommands = true;
  }

  /** What the agent should hear about its sandbox, once. */
  takeNotes(): string[] {
    return this.notes.splice(0);
  }

  release(): void {
    if (this.sandbox) this.sandboxes.release(this.sandbox);
    this.sandbox = undefined;
  }

  private async leased(): Promise<Sandbox> {
    if (this.sandbox?.isAlive) return this.sandbox;

    this.release();
    const sandbox = await this.sandboxes.lease(this.snapshot);
    this.sandbox = sandbox;
    this.notes = [
      this.hasRunCommands &&
        "You are in a new container. Your files are here, but background processes, ignored files and /tmp are gone.",
      sandbox.buildFailure &&
        `The project's build failed when this container started:\n${sandbox.buildFailure}`,
    ].filter((note) => typeof note === "string");
    return sandbox;
  }
}
