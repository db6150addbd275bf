import { messageOf } from "../../../host/errors.ts";
import { counted } from "../../../host/units.ts";
import type { LanguageProfile, ProjectView, TestRunner } from "../../../languages/profile.ts";
import { detectRunner } from "../../../languages/profiles.ts";
import { FetchError } from "../../sandbox/faults.ts";
import { viewOf } from "../../sandbox/sandboxes.ts";
import type { Spec } from "../../spec/document.ts";
import { specPath } from "../../spec/spec-files.ts";
import { type Baseline, baselineOf, cleanBaseline, errorsOutsideTests } from "../../validation/green.ts";
import { type Measurement, measure } from "../../validation/measure.ts";
import { describeProblems, type Problem, unknownProblem } from "../../validation/problems.ts";
import type { Change, Snapshot } from "../../workspace/snapshots.ts";
import { addPackages } from "../packages.ts";
import { type Outcome, planned, type StageContext, withMilestone } from "../stage.ts";
import type { State } from "../state.ts";

/** Commits the SPEC, writes a new project's shared files, installs the packages, and notes how the project stands. */
export async function setup(context: StageContext, start: State): Promise<Outcome> {
  const { store, sandboxes, settings } = context;
  const { spec, profile } = planned(start);
  sandboxes.language = profile;

  const project = await viewOf(store, start.base);
  const runner = await detectRunner(profile, project, settings.language.test_framework);
  // A SPEC that the user has edited is in the snapshot already, byte for byte.
  const path = specPath(spec.id);
  const isThere = (await store.entries(start.snapshot)).has(path);
  const withSpec = await store.write(start.snapshot, isThere ? [] : [{ path, content: spec.text }]);
  const documented = withMilestone(
    { ...start, snapshot: withSpec, runner: runner.name },
    "spec",
    `docs: specify ${spec.title}`,
  );

  const { files, packages } = await scaffold(profile, runner, project, spec);
  const tooled = await addPackages(context, await store.write(withSpec, files), {
    label: "tools",
    packages,
    isDevelopment: true,
  });

  // It is measured before the plan's packages come in, so that what they break does not count as old.
  const hasCode = project.paths.some((path) =>
    profile.extensions.some((extension) => path.endsWith(extension)),
  );
  const before = hasCode
    ? await sandboxes.use(tooled, (sandbox) => measure(sandbox, { profile, runner }))
    : undefined;
  const obstacles = before ? obstaclesIn(before) : [];
  if (obstacles.length > 0) {
    const failure = `The project's checks give no answer even before any change:\n${describeProblems(obstacles)}`;
    return { state: start, failure: `${failure}\nMake \`trust exec -- ${runner.byHand}\` work first.` };
  }

  const baseline = before ? baselineOf(before) : cleanBaseline;
  const { snapshot, problems } = await withPlannedPackages(context, tooled, spec);
  const state = withMilestone(
    { ...documented, snapshot, baseline, problems },
    "setup",
    "build: set up tools and dependencies",
  );
  return { next: "skeleton", state, note: before && describeBaseline(baseline) };
}

/** The files and development packages that the project lacks. */
async function scaffold(
  profile: LanguageProfile,
  runner: TestRunner,
  project: ProjectView,
  spec: Spec,
): Promise<{ files: Change[]; packages: string[] }> {
  const { manifest, providesRunner } = profile.toolchain;
  const fresh = profile.scaffold({ name: spec.name, description: spec.title, runner });
  const existing = await project.texts([manifest, ...Object.keys(fresh.files)]);

  if (profile.markers.some((marker) => project.paths.includes(marker))) {
    const hasRunner = providesRunner || existing.get(manifest)?.includes(`"${runner.name}":`);
    return { files: [], packages: hasRunner ? [] : runner.packages };
  }

  const files = Object.entries(fresh.files).flatMap(([path, content]) => {
    const own = existing.get(path);
    if (own === undefined) return [{ path, content }];
    return path === ".gitignore" ? [{ path, content: `${own.trimEnd()}\n${content}` }] : [];
  });
  return { files, packages: [...runner.packages, ...fresh.packages] };
}

/** A package that the plan made up is the scaffolder's to replace, and no reason to stop. */
async function withPlannedPackages(
  context: StageContext,
  tooled: Snapshot,
  { dependencies, dev_dependencies }: Spec,
): Promise<{ snapshot: Snapshot; problems: Problem[] }> {
  try {
    const runtime = await addPackages(context, tooled, {
      label: "runtime",
      packages: dependencies,
      isDevelopment: false,
    });
    const snapshot = await addPackages(context, runtime, {
      label: "dev",
      packages: dev_dependencies,
      isDevelopment: true,
    });
    await context.sandboxes.fetchDependencies(snapshot);
    return { snapshot, problems: [] };
  } catch (error) {
    if (!(error instanceof FetchError)) throw error;

    // If the tools alone cannot be fetched either, the fault is the network's.
    await context.sandboxes.fetchDependencies(tooled);
    const subject =
      "None of the SPEC's packages is installed. Install those that exist, and do without the others.";
    return { snapshot: tooled, problems: [{ kind: "build", subject, detail: messageOf(error) }] };
  }
}

function obstaclesIn({ checks, tests }: Measurement): Problem[] {
  const isUnrunnable =
    tests.outcome === "reported" && tests.report.tests.length === 0 && tests.report.errors.length > 0;
  return isUnrunnable ? errorsOutsideTests(tests, []) : [...checks, tests].flatMap(unknownProblem);
}

function describeBaseline({ passing, failing, errors }: Baseline): string {
  const counts = `${counted(passing.length, "test")} passed before this run, and ${failing.length} failed.`;
  return [counts, ...errors.slice(0, 5).map((error) => `Not protected: ${error}`)].join("\n");
}
