import type { LanguageProfile, TestRunner } from "../../languages/profile.ts";
import { profileOf } from "../../languages/profiles.ts";
import type { Settings } from "../config/settings.ts";
import type { Tape } from "../recording/tape.ts";
import type { Attendant } from "../sandbox/context.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import type { Journal } from "../store/journal.ts";
import { type Baseline, cleanBaseline } from "../validation/green.ts";
import type { SnapshotStore } from "../workspace/snapshots.ts";
import type { Budget } from "./budget.ts";
import type { Job, StageName, State } from "./state.ts";

/** What a run's stages work with. */
export interface RunContext {
  job: Job;
  settings: Settings;
  store: SnapshotStore;
  sandboxes: Sandboxes;
  tape: Tape;
  journal: Journal;
  budget: Budget;
  attendant: Attendant;
  /** Paths that no agent may change, beyond those that every project protects. */
  protectedPaths: string[];
  signal: AbortSignal;
}

export interface StageContext extends RunContext {
  stage: StageName;
  /** Counts this stage's visits, from 1. */
  attempt: number;
}

/** `jump` marks a move off the straight line, of which a run may make only so many. */
export type Outcome = { state: State; note?: string } & (
  | { next: StageName | "end"; jump?: boolean }
  | { failure: string }
);

export type Stage = (context: StageContext, state: State) => Promise<Outcome>;

export interface Planned {
  spec: NonNullable<State["spec"]>;
  profile: LanguageProfile;
  runner: TestRunner;
  baseline: Baseline;
}

/** What the stages after planning can rely on. */
export function planned({ spec, runner, baseline = cleanBaseline }: State): Planned {
  if (!spec) throw new Error("This stage needs a SPEC.");

  const profile = profileOf(spec.language);
  return {
    spec,
    profile,
    baseline,
    runner: profile.runners.find(({ name }) => name === runner) ?? profile.runners[0],
  };
}

/** Settles the current snapshot as a commit of the branch. */
export function withMilestone(state: State, kind: string, message: string): State {
  return { ...state, milestones: [...state.milestones, { kind, message, snapshot: state.snapshot }] };
}

/** Goes back to the last milestone of a kind, and drops those after it. */
export function backTo(state: State, kind: string): State {
  const milestones = state.milestones.slice(
    0,
    state.milestones.findLastIndex((other) => other.kind === kind) + 1,
  );
  return { ...state, milestones, snapshot: milestones.at(-1)?.snapshot ?? state.base };
}
