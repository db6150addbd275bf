import type { Role } from "../../providers/model.ts";
import { briefing } from "../briefing.ts";
import { describeEnd, engage } from "../engage.ts";
import { source } from "../ownership.ts";
import { type Outcome, planned, type StageContext } from "../stage.ts";
import type { State } from "../state.ts";

export async function implement(context: StageContext, state: State): Promise<Outcome> {
  const situation =
    "An earlier implementation could not be repaired, and was thrown away. Avoid what it failed on:";
  return { next: "validate", ...(await writeSource(context, state, "implementer", situation)) };
}

export async function repair(context: StageContext, state: State): Promise<Outcome> {
  const isRepeat = state.ladder.repairs > 1;
  const situation = `Validation found these problems.${isRepeat ? " An earlier repair did not remove them, so look deeper." : ""}`;
  return { next: "validate", jump: true, ...(await writeSource(context, state, "repairer", situation)) };
}

async function writeSource(
  context: StageContext,
  state: State,
  role: Role,
  situation: string,
): Promise<Pick<Outcome, "state" | "note">> {
  const { end, snapshot } = await engage(context, {
    ...(await briefing(context, state, role, situation)),
    owns: source(planned(state).profile, "the tests are locked, so make the source pass them as they are"),
    review: async (workbench) =>
      workbench.snapshot === state.snapshot
        ? "You have changed no file, so the tests would fail as before."
        : undefined,
  });
  return { state: { ...state, snapshot }, note: describeEnd(role, end) };
}
