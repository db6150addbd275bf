import { RefusalError } from "../host/errors.ts";
import type { RunResult } from "./pipeline/state.ts";
import type { RunEvent } from "./store/events.ts";
import { type Run, Runs } from "./store/runs.ts";
import type { Workplace } from "./workplace.ts";
import { applyChanges } from "./workspace/apply.ts";

export interface RunSummary extends Omit<Partial<RunResult>, "status"> {
  run: string;
  status: Run["status"];
  request: string;
  stage: string;
  startedAt: string;
}

export function listRuns(workplace: Workplace): RunSummary[] {
  const runs = runsOf(workplace);
  return runs.list().map((run) => summarise(runs, run));
}

export function showRun(workplace: Workplace, id: string): RunSummary & { events: RunEvent[] } {
  const runs = runsOf(workplace);
  const run = runs.get(id);
  return { tokens: runs.usage(run.id), ...summarise(runs, run), events: runs.events(run.id) };
}

/** Brings a run's changes into the working tree: by default, those of the newest run that succeeded. */
export async function applyRun(
  workplace: Workplace,
  id?: string,
): Promise<{ run: string; status: string; files: string[] }> {
  const runs = runsOf(workplace);
  const run = id
    ? runs.get(id)
    : runs.list().find(({ status, result }) => status === "succeeded" && result?.snapshot);
  if (!run)
    throw new RefusalError(
      "No run of this project has succeeded.",
      "To take a failed run's best attempt, name it.",
    );

  const snapshot = run.result?.snapshot;
  if (!snapshot)
    throw new RefusalError(
      `Run ${run.id} has delivered nothing.`,
      `\`trust runs ${run.id}\` shows where it is.`,
    );

  return {
    run: run.id,
    status: run.status,
    files: await applyChanges(workplace.store, run.position.state.base, snapshot),
  };
}

function runsOf({ database, project }: Workplace): Runs {
  return new Runs(database, project.root);
}

function summarise(runs: Runs, { id, status, job, position, result, startedAt }: Run): RunSummary {
  const wasKilled = status === "running" && !runs.isOwned(id);
  const now = wasKilled ? { status: "interrupted" as const, next: `trust resume ${id}` } : { status };
  return { run: id, ...result, ...now, request: job.request, stage: position.stage, startedAt };
}
