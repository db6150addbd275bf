import { briefing } from "../briefing.ts";
import { describeEnd, engage } from "../engage.ts";
import { newTests } from "../ownership.ts";
import { type Outcome, planned, type StageContext } from "../stage.ts";
import type { State } from "../state.ts";

export async function tests(context: StageContext, state: State): Promise<Outcome> {
  const situation = "The tests that you see were sent back for these reasons. Mend them.";

  const { end, snapshot } = await engage(context, {
    ...(await briefing(context, state, "tester", situation)),
    owns: newTests(planned(state).profile, await context.store.entries(state.base)),
    review: async (workbench) =>
      workbench.snapshot === state.snapshot
        ? "You have changed no test file. Use the write or edit tool."
        : undefined,
  });
  return { next: "red", state: { ...state, snapshot }, note: describeEnd("tester", end) };
}
