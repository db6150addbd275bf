import { findProject, type Project } from "../host/project.ts";
import type { LanguageProfile } from "../languages/profile.ts";
import { detectLanguages, profileOf } from "../languages/profiles.ts";
import { loadPolicy, type Policy } from "./config/policy.ts";
import type { Attendant } from "./sandbox/context.ts";
import { DockerLauncher } from "./sandbox/docker/launcher.ts";
import { Sandboxes } from "./sandbox/sandboxes.ts";
import { type Database, openDatabase } from "./store/database.ts";
import { Facts } from "./store/facts.ts";
import { trimSnapshotsDaily } from "./upkeep/snapshot-cache.ts";
import { capture } from "./workspace/capture.ts";
import { listProjectFiles } from "./workspace/project-files.ts";
import { type Snapshot, SnapshotStore } from "./workspace/snapshots.ts";

/** A project, with what the user has stored and decided about it. Most commands start here. */
export interface Workplace extends Policy {
  project: Project;
  database: Database;
  facts: Facts;
  store: SnapshotStore;
  attendant: Attendant;
}

export async function openWorkplace(attendant: Attendant, folder?: string): Promise<Workplace> {
  const project = findProject(folder);
  const database = await openDatabase();
  const facts = new Facts(database);
  const [policy, store] = await Promise.all([loadPolicy(project, facts), SnapshotStore.open(project)]);

  facts.set("projectUse", project.root, Date.now());
  await trimSnapshotsDaily(database, facts, policy.settings.sandbox.cache_size / 4);
  return { ...policy, project, database, facts, store, attendant };
}

export function captureWorkingTree({ store, settings }: Workplace): Promise<Snapshot> {
  return capture(store, settings.sandbox);
}

export async function projectLanguages({ store, settings }: Workplace): Promise<LanguageProfile[]> {
  return detectLanguages(await listProjectFiles(store, settings.sandbox));
}

export function openLauncher({ settings, facts, attendant }: Workplace): Promise<DockerLauncher> {
  return DockerLauncher.open({ settings: settings.sandbox, facts, attendant });
}

export async function openSandboxes(workplace: Workplace, keepOneReady: boolean): Promise<Sandboxes> {
  const { settings, store, facts, attendant } = workplace;
  const named = settings.language.language;
  const language = named === "auto" ? undefined : profileOf(named);

  const context = { settings: settings.sandbox, store, facts, attendant };
  return new Sandboxes(await openLauncher(workplace), context, { language, keepOneReady });
}
