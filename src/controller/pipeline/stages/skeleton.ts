import type { Workbench } from "../../agent/workbench.ts";
import { runChecks } from "../../validation/measure.ts";
import {
  describeProblems,
  findingProblem,
  newFindings,
  type Problem,
  unknownProblem,
} from "../../validation/problems.ts";
import { briefing } from "../briefing.ts";
import { describeEnd, engage } from "../engage.ts";
import { climb } from "../ladder.ts";
import { source } from "../ownership.ts";
import { type Outcome, planned, type StageContext, withMilestone } from "../stage.ts";
import type { State } from "../state.ts";

export async function skeleton(context: StageContext, state: State): Promise<Outcome> {
  const { spec, profile } = planned(state);

  const { end, snapshot } = await engage(context, {
    ...(await briefing(
      context,
      state,
      "scaffolder",
      "Take account of these problems, which came up before you.",
    )),
    owns: source(profile, "it is a test, and another agent writes those"),
    review: async (workbench) => {
      const problems = await flaws(context, state, workbench);
      return problems.length > 0 ? `The skeleton is not ready:\n${describeProblems(problems)}` : undefined;
    },
  });

  if (end === "done") {
    const message = `chore: add the interfaces of ${spec.modules.map(({ name }) => name).join(", ")}`;
    return { next: "tests", state: withMilestone({ ...state, snapshot, problems: [] }, "skeleton", message) };
  }

  const note = describeEnd("scaffolder", end);
  const { rung, ladder } = climb(state.ladder, end, { ...context.settings.pipeline, max_repairs: 0 });
  if (rung === "stop") return { state: { ...state, snapshot }, failure: `No skeleton was accepted. ${note}` };
  return { next: "skeleton", jump: true, state: { ...state, ladder }, note };
}

async function flaws({ store }: StageContext, state: State, workbench: Workbench): Promise<Problem[]> {
  const { spec, profile, baseline } = planned(state);
  const entries = await store.entries(workbench.snapshot);

  const missing = spec.modules
    .flatMap(({ files }) => files)
    .filter((file) => !entries.has(file) && profile.extensions.some((extension) => file.endsWith(extension)));
  if (missing.length > 0)
    return missing.map((file) => ({ kind: "build", subject: `${file} is not written yet` }));

  const checks = await workbench.use((sandbox) => runChecks(sandbox, profile));
  const findings = newFindings(checks, baseline.findings).filter(({ kind }) => kind !== "lint");
  return [...checks.flatMap(unknownProblem), ...findings.map(findingProblem)];
}
