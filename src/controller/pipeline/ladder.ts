import type { Settings } from "../config/settings.ts";

/** How far a run has escalated: repairs first, then a rewrite, then it stops. */
export interface Ladder {
  repairs: number;
  rewrites: number;
  /** The signatures of the failures since the last rewrite. */
  failures: string[];
}

export type Rung = "repair" | "rewrite" | "stop";

type Limits = Pick<Settings["pipeline"], "max_repairs" | "max_rewrites">;

export const foot: Ladder = { repairs: 0, rewrites: 0, failures: [] };

const maxSameFailure = 3;

/** What to do about one more failure. */
export function climb(ladder: Ladder, failure: string, limits: Limits): { rung: Rung; ladder: Ladder } {
  const failures = [...ladder.failures, failure];
  const isStuck = failures.filter((other) => other === failure).length >= maxSameFailure;

  if (ladder.repairs < limits.max_repairs && !isStuck) {
    return { rung: "repair", ladder: { ...ladder, repairs: ladder.repairs + 1, failures } };
  }
  if (ladder.rewrites < limits.max_rewrites)
    return { rung: "rewrite", ladder: { ...foot, rewrites: ladder.rewrites + 1 } };
  return { rung: "stop", ladder };
}
