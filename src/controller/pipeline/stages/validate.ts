import { counted } from "../../../host/units.ts";
import { isNoWorse, judgeGreen } from "../../validation/green.ts";
import { measure } from "../../validation/measure.ts";
import { listProblems, signature } from "../../validation/problems.ts";
import { climb } from "../ladder.ts";
import { backTo, type Outcome, planned, type StageContext, withMilestone } from "../stage.ts";
import type { Attempt, State } from "../state.ts";

/** Judges the snapshot in a clean sandbox, and chooses the next rung of the ladder if it is not green. */
export async function validate({ sandboxes, settings }: StageContext, state: State): Promise<Outcome> {
  const tools = planned(state);
  const measurement = await sandboxes.use(state.snapshot, (sandbox) => measure(sandbox, tools));
  const verdict = judgeGreen(measurement, state.locked, tools.baseline, settings.quality.max_lint_errors);

  const attempt = { snapshot: state.snapshot, verdict };
  const score = `${verdict.passed} of ${counted(verdict.required, "test")} passed`;
  if (verdict.problems.length === 0) {
    const { title, summary, id } = tools.spec;
    const message = `feat: ${title}\n\n${summary}\n\nRefs: ${id}`;
    return {
      next: "end",
      state: withMilestone({ ...state, best: attempt }, "feature", message),
      note: `Green: ${score}.`,
    };
  }

  const { rung, ladder } = climb(state.ladder, signature(verdict.problems), settings.pipeline);
  const recent = better(attempt, state.recent);
  const best = better(attempt, state.best);
  const judged = {
    ...state,
    ladder,
    recent,
    best,
    snapshot: recent.snapshot,
    problems: recent.verdict.problems,
  };

  const setback = recent === attempt ? "" : "\nThat is worse than before, so the repair is thrown away.";
  const note = `Not green: ${score}.\n${listProblems(verdict.problems)}${setback}`;

  if (rung === "repair") return { next: "repair", jump: true, state: judged, note };
  if (rung === "rewrite")
    return { next: "implement", jump: true, state: { ...backTo(judged, "tests"), recent: undefined }, note };

  const failure = `Validation still failed after ${counted(ladder.rewrites, "rewrite")} and their repairs:`;
  return { state: judged, note, failure: `${failure}\n${listProblems(best.verdict.problems)}` };
}

function better(attempt: Attempt, other: Attempt | undefined): Attempt {
  return !other || isNoWorse(attempt.verdict, other.verdict) ? attempt : other;
}
