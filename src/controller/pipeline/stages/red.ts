import picomatch from "picomatch";
import { counted } from "../../../host/units.ts";
import { measure } from "../../validation/measure.ts";
import { listProblems, signature } from "../../validation/problems.ts";
import { judgeRed, type RedVerdict } from "../../validation/red.ts";
import { climb, foot } from "../ladder.ts";
import { isTest } from "../ownership.ts";
import { backTo, type Outcome, planned, type StageContext, withMilestone } from "../stage.ts";
import type { State } from "../state.ts";

/** Sees each new test run and fail in a clean sandbox, then locks them. */
export async function red(context: StageContext, state: State): Promise<Outcome> {
  const { problems, tests } = await runNewTests(context, state);

  if (problems.length === 0) {
    const { spec } = planned(state);
    const locked = { ...state, locked: tests, problems, ladder: foot };
    return {
      next: "implement",
      state: withMilestone(locked, "tests", `test: cover the acceptance criteria of ${spec.id}`),
      note: `${counted(tests.length, "test")} ran and failed, and are now locked.`,
    };
  }

  const { rung, ladder } = climb(state.ladder, signature(problems), context.settings.pipeline);
  const note = `The tests were sent back:\n${listProblems(problems)}`;
  const sentBack = { ...state, problems, ladder };

  if (rung === "stop")
    return { state: sentBack, failure: `No set of tests could be locked:\n${listProblems(problems)}` };
  if (rung === "repair") return { next: "tests", jump: true, state: sentBack, note };

  // Tests that cannot be made to fail may have a skeleton that does too much.
  return { next: "skeleton", jump: true, state: backTo(sentBack, "setup"), note };
}

async function runNewTests({ store, sandboxes }: StageContext, state: State): Promise<RedVerdict> {
  const tools = planned(state);
  const { profile, spec, baseline } = tools;

  const added = (await store.diff(state.base, state.snapshot)).filter(({ before }) => !before);
  const files = added.map(({ path }) => path).filter(isTest(profile));
  const testFiles = files.filter((path) => picomatch.isMatch(path, profile.testFiles, { dot: true }));
  if (testFiles.length === 0) {
    const subject = `There is no new test file with a name like ${profile.testFiles.join(" or ")}`;
    return { problems: [{ kind: "no_tests", subject }], tests: [] };
  }

  // The whole suite runs, as it will in validation, so that no test is locked that would not be found there.
  const measurement = await sandboxes.use(state.snapshot, (sandbox) => measure(sandbox, tools));
  return judgeRed(measurement, files, spec.criteria, baseline);
}
