import type { Manifest } from "../sandbox/environments.ts";
import type { Snapshot } from "../workspace/snapshots.ts";
import type { StageContext } from "./stage.ts";

export interface Addition {
  /** Names this addition among those of the stage's attempt, in a recording. */
  label: string;
  packages: string[];
  isDevelopment: boolean;
}

/** The snapshot with packages added to its manifest and lock file. It throws a FetchError if they do not resolve. */
export async function addPackages(
  context: StageContext,
  snapshot: Snapshot,
  addition: Addition,
): Promise<Snapshot> {
  const { sandboxes, store, tape, stage, attempt } = context;
  const { label, packages, isDevelopment } = addition;
  if (packages.length === 0) return snapshot;

  const resolve = (): Promise<Manifest[]> => sandboxes.addPackages(snapshot, packages, isDevelopment);
  return store.write(snapshot, await tape.manifests(`${stage}.${attempt}.${label}`, resolve));
}
