import { randomBytes } from "node:crypto";
import { RefusalError } from "../../host/errors.ts";
import { type Lock, tryLock } from "../../host/lock.ts";
import type { Job, Position, RunResult } from "../pipeline/state.ts";
import type { Usage } from "../providers/model.ts";
import type { Database } from "./database.ts";
import type { RunEvent } from "./events.ts";

export interface Run {
  id: string;
  status: "running" | RunResult["status"];
  job: Job;
  /** The stage that is under way, and the state that it started with. */
  position: Position;
  result?: RunResult;
  /** Time spent working, over all of its processes. */
  seconds: number;
  startedAt: string;
}

type Row = Record<"id" | "job" | "position" | "started_at", string> &
  Pick<Run, "status" | "seconds"> & { result: string | null };

/** The runs of one project. */
export class Runs {
  private readonly project: string;

  constructor(
    private readonly database: Database,
    projectRoot: string,
  ) {
    this.project = projectRoot;
  }

  create(job: Job, position: Position): Run {
    const id = randomBytes(5).toString("hex");
    const startedAt = new Date().toISOString();

    this.database
      .prepare(
        "INSERT INTO runs (id, project, status, job, position, started_at) VALUES (?, ?, 'running', ?, ?, ?)",
      )
      .run(id, this.project, JSON.stringify(job), JSON.stringify(position), startedAt);
    return { id, status: "running", job, position, seconds: 0, startedAt };
  }

  /** Newest first. */
  list(idPrefix = ""): Run[] {
    const query = "SELECT * FROM runs WHERE project = ? AND instr(id, ?) = 1 ORDER BY started_at DESC";
    return this.database.prepare<string[], Row>(query).all(this.project, idPrefix).map(toRun);
  }

  /** The run with that id, or with an id that starts so. */
  get(id: string): Run {
    const [run, another] = this.list(id);
    if (run && !another) return run;

    const fact = run ? `More than one run starts with ${id}.` : `This project has no run ${id}.`;
    throw new RefusalError(fact, "`trust runs` lists them.");
  }

  /** Makes this process the run's one owner, until it releases the lock or dies. */
  claim(id: string): Lock {
    const lock = tryLock(`run ${id}`);
    if (!lock)
      throw new RefusalError(`Run ${id} is going on in another process.`, "Wait for it, or stop it.");

    return lock;
  }

  /** Whether a process owns the run now. One that was killed leaves its status as running. */
  isOwned(id: string): boolean {
    const lock = tryLock(`run ${id}`);
    lock?.release();
    return !lock;
  }

  reopen(id: string, job: Job): void {
    this.database
      .prepare("UPDATE runs SET status = 'running', result = NULL, job = ? WHERE id = ?")
      .run(JSON.stringify(job), id);
  }

  finish(result: RunResult): void {
    this.database
      .prepare("UPDATE runs SET status = ?, result = ?, seconds = ? WHERE id = ?")
      .run(result.status, JSON.stringify(result), result.seconds, result.run);
  }

  events(id: string): (RunEvent & { at: string })[] {
    const query = "SELECT at, event FROM events WHERE run = ? ORDER BY sequence";
    const rows = this.database.prepare<[string], { at: string; event: string }>(query).all(id);
    return rows.map(({ at, event }) => ({ at, ...JSON.parse(event) }));
  }

  usage(id: string): Usage {
    const sums = ["inputTokens", "cachedTokens", "outputTokens"].map(
      (field) => `total(event ->> '$.usage.${field}') AS ${field}`,
    );
    return this.database.prepare(`SELECT ${sums.join(", ")} FROM events WHERE run = ?`).get(id) as Usage;
  }

  /** Every snapshot that a run of this project may still need. */
  snapshots(): string[] {
    const query = `
      SELECT snapshot FROM checkpoints JOIN runs ON runs.id = run WHERE project = :project AND snapshot NOT NULL
      UNION SELECT atom FROM runs, json_tree(json_array(json(position), json(result)))
        WHERE project = :project AND key IN ('base', 'snapshot')`;
    return this.database.prepare<object, string>(query).pluck().all({ project: this.project });
  }
}

function toRun({ id, status, job, position, result, seconds, started_at }: Row): Run {
  return {
    id,
    status,
    job: JSON.parse(job),
    position: JSON.parse(position),
    result: result ? JSON.parse(result) : undefined,
    seconds,
    startedAt: started_at,
  };
}
