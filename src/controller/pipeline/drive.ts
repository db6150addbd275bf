import { TrustError } from "../../host/errors.ts";
import { profileOf } from "../../languages/profiles.ts";
import type { Tape } from "../recording/tape.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import type { RunEvent } from "../store/events.ts";
import { Journal } from "../store/journal.ts";
import type { Run, Runs } from "../store/runs.ts";
import type { Workplace } from "../workplace.ts";
import { hookFolders } from "../workspace/repository.ts";
import { Budget, LimitError } from "./budget.ts";
import { type Conclusion, conclude } from "./conclude.ts";
import { schedule } from "./scheduler.ts";
import { stages } from "./stages.ts";
import type { RunResult } from "./state.ts";

export interface Observer {
  onEvent(event: RunEvent): void;
  signal: AbortSignal;
}

export interface Driven {
  result: RunResult;
  /** What cut the run short, when its status is interrupted. */
  fault?: TrustError;
}

export interface Equipment {
  workplace: Workplace;
  runs: Runs;
  sandboxes: Sandboxes;
  tape: Tape;
}

/** Takes a run from its stored position to its end, or to whatever stops it first, and stores the result. */
export async function drive(run: Run, equipment: Equipment, observer: Observer): Promise<Driven> {
  const { workplace, runs, sandboxes, tape } = equipment;
  const { settings, store, attendant, project } = workplace;
  const { job, position } = run;

  const journal = new Journal(workplace.database, run, observer.onEvent);
  const { max_tokens, max_time, max_jumps } = settings.pipeline;
  const allowance = {
    tokens: job.maxTokens ?? max_tokens,
    seconds: job.maxSeconds ?? max_time,
    jumps: max_jumps,
  };
  const budget = new Budget(allowance, runs.usage(run.id));

  const signal = AbortSignal.any([observer.signal, budget.deadline(run.seconds)]);
  signal.addEventListener("abort", () => void sandboxes.close(signal.reason));
  if (position.state.spec) sandboxes.language = profileOf(position.state.spec.language);

  function finish(conclusion: Conclusion, resumable: boolean): RunResult {
    const result = {
      run: run.id,
      ...conclusion,
      resumable,
      tokens: budget.usage,
      seconds: Math.round(journal.seconds),
    };
    runs.finish(result);
    return result;
  }

  try {
    const protectedPaths = [...(await hookFolders(project)), ...settings.sandbox.include];
    const context = {
      job,
      settings,
      store,
      sandboxes,
      tape,
      journal,
      budget,
      attendant,
      protectedPaths,
      signal,
    };
    const end = await schedule(stages, context, position);

    tape.finish?.(end.visits);
    return { result: finish(await conclude(workplace, run, end), false) };
  } catch (thrown) {
    const error: unknown = signal.aborted ? signal.reason : thrown;
    if (!(error instanceof TrustError)) throw error;

    if (error instanceof LimitError) {
      const { state, stage, visits } = runs.get(run.id).position;
      const unfinished =
        stage === "end" ? undefined : journal.latestSnapshot(stage, (visits[stage] ?? 0) + 1);
      const ending = { state, failure: error.message, unfinished };
      return {
        result: finish(
          { ...(await conclude(workplace, run, ending)), remedy: error.remedy, next: undefined },
          true,
        ),
      };
    }

    const stopped = {
      reason: error.message,
      remedy: error.remedy || undefined,
      next: `trust resume ${run.id}`,
    };
    return { result: finish({ status: "interrupted", ...stopped }, true), fault: error };
  }
}
