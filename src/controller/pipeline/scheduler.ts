import type { RunContext, Stage } from "./stage.ts";
import type { Position, StageName } from "./state.ts";

/** Runs stages until one ends the run, and checkpoints the position after each. It knows nothing of what they do. */
export async function schedule(
  stages: Record<StageName, Stage>,
  context: RunContext,
  start: Position,
): Promise<Position> {
  const { journal, budget, signal } = context;
  let position = start;

  while (position.stage !== "end") {
    const { stage, visits, jumps } = position;
    const attempt = (visits[stage] ?? 0) + 1;
    signal.throwIfAborted();
    budget.checkJumps(jumps);

    journal.emit({ type: "stage", stage, attempt });
    const outcome = await stages[stage]({ ...context, stage, attempt }, position.state);

    const moved = { state: outcome.state, visits: { ...visits, [stage]: attempt } };
    position =
      "failure" in outcome
        ? { ...moved, stage: "end", jumps, failure: outcome.failure }
        : { ...moved, stage: outcome.next, jumps: jumps + (outcome.jump ? 1 : 0) };
    journal.advance(position, outcome.note);
  }
  return position;
}
