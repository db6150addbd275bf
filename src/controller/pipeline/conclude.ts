import { RefusalError } from "../../host/errors.ts";
import { git } from "../../host/git.ts";
import { specPath } from "../spec/spec-files.ts";
import type { Run } from "../store/runs.ts";
import type { Workplace } from "../workplace.ts";
import { checkOut, type Delivery, type Milestone, writeBranch } from "../workspace/delivery.ts";
import { someUncommitted } from "../workspace/repository.ts";
import type { Snapshot } from "../workspace/snapshots.ts";
import { planned } from "./stage.ts";
import type { RunResult, State } from "./state.ts";

export type Conclusion = Omit<RunResult, "run" | "tokens" | "seconds" | "resumable">;

export interface Ending {
  state: State;
  failure?: string;
  /** Work that no validation has seen, from a stage that a limit cut short. */
  unfinished?: Snapshot;
}

/** Delivers what a run has made, green or not, and says what the user can do next. */
export async function conclude(workplace: Workplace, run: Run, ending: Ending): Promise<Conclusion> {
  const { state, failure } = ending;
  const status = failure ? "failed" : "succeeded";
  if (!state.spec) return { status, reason: failure };

  const { id, title, criteria } = state.spec;
  const spec = { id, path: specPath(id), title, criteria: criteria.length };
  if (run.job.planOnly || state.milestones.length === 0)
    return { status, reason: failure, spec, next: `trust run ${id}` };

  const milestones = failure ? [...state.milestones, bestAttempt(ending, title)] : state.milestones;
  const snapshot = milestones.at(-1)?.snapshot ?? state.base;
  const verdict = state.best?.verdict;
  const made = {
    spec,
    snapshot,
    files: (await workplace.store.diff(state.base, snapshot)).map(({ path }) => path),
    tests: verdict && { passed: verdict.passed, total: verdict.required },
  };

  try {
    const delivered = await deliver(workplace, run, ending, milestones);
    const next = delivered.checkedOut ? planned(state).profile.firstCommand : `trust apply ${run.id}`;
    return { status, reason: failure, ...made, ...delivered, next: failure ? `trust runs ${run.id}` : next };
  } catch (error) {
    if (!(error instanceof RefusalError)) throw error;
    return { status: "failed", reason: error.message, ...made, next: `trust apply ${run.id}` };
  }
}

function bestAttempt({ state, failure, unfinished }: Ending, title: string): Milestone {
  const snapshot = state.best?.snapshot ?? unfinished ?? state.snapshot;
  return {
    kind: "attempt",
    snapshot,
    message: `chore: keep the best attempt at ${title}\n\nThis is not green. ${failure}`,
  };
}

async function deliver(
  { store, settings }: Workplace,
  { job, startedAt }: Run,
  { state, failure }: Ending,
  milestones: Milestone[],
): Promise<Pick<RunResult, "branch" | "commit" | "checkedOut" | "uncommitted">> {
  const { project } = store;
  const { auto_branch, branch_prefix } = settings.git_strategy;
  if (!auto_branch || !(project.isRepository || job.startedEmpty)) return {};

  // This is safe to repeat, and also completes an init that was cut short.
  if (!job.head && job.startedEmpty) await git(["init", "--quiet"], { cwd: project.root });
  project.isRepository = true;

  const name = `${branch_prefix}${planned(state).spec.name}`;
  const delivery: Delivery = {
    base: state.base,
    head: job.head,
    milestones,
    branch: name,
    earlier: job.earlier,
    date: startedAt,
  };
  const written = await writeBranch(store, delivery);
  const checkedOut = job.startedEmpty && !failure && (await checkOut(store, delivery, written.branch));
  return { ...written, checkedOut, uncommitted: await someUncommitted(store, state.base, job.head) };
}
