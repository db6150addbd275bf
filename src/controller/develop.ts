import { resolve } from "node:path";
import { RefusalError, UsageError } from "../host/errors.ts";
import { detectLanguages, detectRunner, profileOf } from "../languages/profiles.ts";
import { describeRequests } from "./config/policy.ts";
import { type Driven, drive, type Observer } from "./pipeline/drive.ts";
import { foot } from "./pipeline/ladder.ts";
import type { Choices, Job, Position } from "./pipeline/state.ts";
import { connectModels } from "./providers/connect.ts";
import { recordingTape, startRecording } from "./recording/record.ts";
import { recordedRequest, replayTape } from "./recording/replay.ts";
import { liveTape, type Tape } from "./recording/tape.ts";
import { viewOf } from "./sandbox/sandboxes.ts";
import { parseSpec } from "./spec/document.ts";
import { loadSpec, specPath } from "./spec/spec-files.ts";
import { type Run, Runs } from "./store/runs.ts";
import { captureWorkingTree, openSandboxes, type Workplace } from "./workplace.ts";
import { headCommit } from "./workspace/repository.ts";
import type { Snapshot } from "./workspace/snapshots.ts";

export interface DevelopRequest extends Choices {
  request?: string;
  planOnly?: boolean;
  record?: string;
  replay?: string;
}

type NewJob = Omit<Job, "head" | "startedEmpty">;

const maxRequestCharacters = 100_000;

/** Plans a request and, unless `planOnly` is set, builds it. */
export async function develop(
  workplace: Workplace,
  wish: DevelopRequest,
  observer: Observer,
): Promise<Driven> {
  const [record, replay] = [wish.record, wish.replay].map((folder) => folder && resolve(folder));
  const request = (replay ? recordedRequest(replay) : (wish.request ?? "")).trim();

  if (request === "")
    throw new UsageError("The request is empty.", 'Say what to build: trust develop "Build a …"');
  if (request.length > maxRequestCharacters) {
    throw new UsageError(
      "The request is over 100,000 characters.",
      "Put the detail in a file of the project, and name it.",
    );
  }

  const job = { ...wish, request, record, replay };
  return carryOut(workplace, job, observer, (runs) => create(workplace, runs, job));
}

/** Builds a saved SPEC, as the user has left it. */
export async function runSpec(
  workplace: Workplace,
  name: string,
  choices: Choices,
  observer: Observer,
): Promise<Driven> {
  const { id, text } = loadSpec(workplace.project, name);
  const spec = { ...parseSpec(specPath(id), text), id };

  const job = { ...choices, request: `${id}: ${spec.title}` };
  return carryOut(workplace, job, observer, (runs) => create(workplace, runs, job, spec));
}

/** Continues a run, by default the newest that can go on. */
export async function resume(
  workplace: Workplace,
  id: string | undefined,
  choices: Choices,
  observer: Observer,
): Promise<Driven> {
  const all = new Runs(workplace.database, workplace.project.root);
  const run = id ? all.get(id) : all.list().find(canGoOn);
  if (!run) throw new RefusalError("This project has no run to resume.", "`trust runs` lists its runs.");
  if (!canGoOn(run))
    throw new RefusalError(`Run ${run.id} has ended.`, `\`trust runs ${run.id}\` shows how.`);

  // A model that was chosen for one provider means nothing to another.
  const given = Object.entries(choices).filter(([, value]) => value !== undefined);
  const job: Job = {
    ...run.job,
    ...(choices.provider && { model: undefined }),
    ...Object.fromEntries(given),
  };
  const { branch, commit } = run.result ?? {};
  if (branch && commit) job.earlier = { branch, commit };
  return carryOut(workplace, job, observer, async () => ({ ...run, job }));
}

function canGoOn({ result }: Run): boolean {
  return result?.resumable ?? true;
}

async function carryOut(
  workplace: Workplace,
  job: NewJob,
  observer: Observer,
  obtain: (runs: Runs) => Promise<Run>,
): Promise<Driven> {
  if (!workplace.approved) {
    const asked = `This project asks for rights that you have not granted:\n${describeRequests(workplace)}`;
    throw new UsageError(asked, "Grant them with `trust allow`, or remove them from .trust/config.yaml.");
  }

  // Credentials and the engine are both checked before anything starts or is spent.
  const tape = await openTape(workplace, job, observer.signal);
  const sandboxes = await openSandboxes(workplace, true);
  const runs = new Runs(workplace.database, workplace.project.root);

  try {
    const { id, job: fullJob } = await obtain(runs);
    const lock = runs.claim(id);
    if (!job.planOnly) sandboxes.connectAhead();

    // It is read again under the lock, since another process may have moved it on.
    runs.reopen(id, fullJob);
    workplace.attendant.notice(`Run ${id}`);
    return await drive(runs.get(id), { workplace, runs, sandboxes, tape }, observer).finally(() =>
      lock.release(),
    );
  } finally {
    await sandboxes.close();
  }
}

async function openTape({ settings, attendant }: Workplace, job: NewJob, signal: AbortSignal): Promise<Tape> {
  if (job.replay) {
    attendant.notice("The model's replies come from a recording. Everything else is live.");
    return replayTape(job.replay);
  }

  const { provider, model } = job;
  const connected = await connectModels({
    settings: settings.models,
    provider,
    model,
    signal,
    onNotice: attendant.notice,
  });
  attendant.notice(`Using ${connected.description}`);

  const live = liveTape(connected.model);
  return job.record ? recordingTape(job.record, live) : live;
}

async function create(
  workplace: Workplace,
  runs: Runs,
  job: NewJob,
  spec?: Position["state"]["spec"],
): Promise<Run> {
  const { store, project } = workplace;
  const [captured, head] = await Promise.all([captureWorkingTree(workplace), headCommit(project)]);
  const paths = [...(await store.entries(captured)).keys()];
  const startedEmpty = !head && paths.every((path) => path.startsWith(".trust/"));
  if (!job.planOnly && !startedEmpty) await checkExisting(workplace, captured);

  // The SPEC is part of what the run delivers, so it is no part of its base.
  const base = await store.write(captured, spec ? [{ path: specPath(spec.id), deleted: true }] : []);
  const state = { base, snapshot: captured, spec, milestones: [], locked: [], ladder: foot, problems: [] };

  if (job.record) startRecording(job.record, job.request);
  return runs.create(
    { ...job, head, startedEmpty },
    { stage: spec ? "setup" : "plan", state, visits: {}, jumps: 0 },
  );
}

/** Says what stands in the way of an existing project, before any token is spent. */
async function checkExisting(
  { store, project, settings, attendant }: Workplace,
  snapshot: Snapshot,
): Promise<void> {
  const view = await viewOf(store, snapshot);
  const { language, test_framework } = settings.language;
  const profile = language === "auto" ? detectLanguages(view.paths)[0] : profileOf(language);
  if (profile) await detectRunner(profile, view, test_framework);

  if (project.isRepository) return;
  attendant.notice(
    "This folder is no git repository, so there will be no branch. Commit it before `trust apply`.",
  );
}
