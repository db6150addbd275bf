import type { Position } from "../pipeline/state.ts";
import type { Snapshot } from "../workspace/snapshots.ts";
import type { Database } from "./database.ts";
import type { RunEvent } from "./events.ts";
import type { Run } from "./runs.ts";

export interface Step<Result> {
  /** Plain JSON. */
  result: Result;
  snapshot?: Snapshot;
  event?: RunEvent;
}

/** One run's checkpoints. A stage that starts again gets the stored result of every step that it had finished. */
export class Journal {
  private readonly database: Database;
  private readonly run: Run;
  private readonly onEvent: (event: RunEvent) => void;
  private readonly opened = performance.now();

  constructor(database: Database, run: Run, onEvent: (event: RunEvent) => void) {
    this.database = database;
    this.run = run;
    this.onEvent = onEvent;
  }

  get seconds(): number {
    return this.run.seconds + (performance.now() - this.opened) / 1000;
  }

  /** The snapshot of the last step that made one in a visit to a stage. */
  latestSnapshot(stage: string, attempt: number): Snapshot | undefined {
    const query =
      "SELECT snapshot FROM checkpoints WHERE run = ? AND key LIKE ? AND snapshot NOT NULL ORDER BY rowid DESC";
    return this.database.prepare<string[], string>(query).pluck().get(this.run.id, `%/${stage}/${attempt}/%`);
  }

  async step<Result>(key: string, work: () => Promise<Step<Result>>): Promise<Step<Result>> {
    const query = "SELECT result, snapshot FROM checkpoints WHERE run = ? AND key = ?";
    const stored = this.database.prepare(query).get(this.run.id, key) as Record<string, string> | undefined;
    if (stored) return { result: JSON.parse(stored.result ?? ""), snapshot: stored.snapshot ?? undefined };

    const step = await work();
    this.commit(step.event, () => {
      const insert = this.database.prepare("INSERT INTO checkpoints VALUES (?, ?, ?, ?)");
      insert.run(this.run.id, key, JSON.stringify(step.result), step.snapshot ?? null);
    });
    return step;
  }

  /** Ends a stage. */
  advance(position: Position, note?: string): void {
    this.commit(note ? { type: "note", text: note } : undefined, () => {
      this.database
        .prepare("UPDATE runs SET position = ? WHERE id = ?")
        .run(JSON.stringify(position), this.run.id);
    });
  }

  emit(event: RunEvent): void {
    this.commit(event, () => {});
  }

  private commit(event: RunEvent | undefined, write: () => void): void {
    const { database, run } = this;

    database
      .transaction(() => {
        write();
        database.prepare("UPDATE runs SET seconds = ? WHERE id = ?").run(this.seconds, run.id);
        if (!event) return;

        const insert = database.prepare("INSERT INTO events (run, at, event) VALUES (?, ?, ?)");
        insert.run(run.id, new Date().toISOString(), JSON.stringify(event));
      })
      .immediate();
    if (event) this.onEvent(event);
  }
}
