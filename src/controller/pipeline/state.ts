import type { ProviderName, Usage } from "../providers/model.ts";
import type { Spec } from "../spec/document.ts";
import type { Baseline, Verdict } from "../validation/green.ts";
import type { Problem } from "../validation/problems.ts";
import type { Branch, Milestone } from "../workspace/delivery.ts";
import type { Snapshot } from "../workspace/snapshots.ts";
import type { Ladder } from "./ladder.ts";

// Everything here is stored as JSON. A change to a released shape needs a migration.

/** What a user chooses on the command line, and may choose again on resume. */
export interface Choices {
  provider?: ProviderName;
  model?: string;
  maxTokens?: number;
  maxSeconds?: number;
}

export interface Job extends Choices {
  request: string;
  planOnly?: boolean;
  /** Folders, as absolute paths. */
  record?: string;
  replay?: string;
  /** The commit that the branch will start from. */
  head?: string;
  startedEmpty: boolean;
  /** What it delivered when it stopped at a limit. */
  earlier?: Branch;
}

export type StageName = "plan" | "setup" | "skeleton" | "tests" | "red" | "implement" | "validate" | "repair";

export interface Attempt {
  snapshot: Snapshot;
  verdict: Verdict;
}

export interface State {
  /** The working tree when the run started. */
  base: Snapshot;
  snapshot: Snapshot;
  spec?: Spec & { id: string };
  runner?: string;
  baseline?: Baseline;
  /** The work that is settled, which becomes the branch's commits. */
  milestones: Milestone[];
  /** The ids of the locked tests. */
  locked: string[];
  ladder: Ladder;
  /** Why the next agent is being called, when it is not for the first time. */
  problems: Problem[];
  /** The best since the last rewrite, which repairs start from, and the best of all. */
  recent?: Attempt;
  best?: Attempt;
}

export interface Position {
  stage: StageName | "end";
  state: State;
  /** How many times each stage has been completed. */
  visits: Partial<Record<StageName, number>>;
  jumps: number;
  failure?: string;
}

export interface RunResult {
  run: string;
  status: "succeeded" | "failed" | "interrupted";
  /** Why it failed or stopped, and what to do. */
  reason?: string;
  remedy?: string;
  /** Whether `trust resume` can take it further. */
  resumable: boolean;
  spec?: { id: string; path: string; title: string; criteria: number };
  branch?: string;
  commit?: string;
  checkedOut?: boolean;
  /** Some of the uncommitted files that the run saw. Without them, the branch may behave differently. */
  uncommitted?: string[];
  /** The delivered version, which `trust apply` brings into the working tree. */
  snapshot?: Snapshot;
  files?: string[];
  tests?: { passed: number; total: number };
  tokens: Usage;
  seconds: number;
  next?: string;
}
