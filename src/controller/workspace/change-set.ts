import type { ChangedPath } from "../../protocol/messages.ts";
import { RunnerError } from "../sandbox/faults.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { type Refusal, type ScreenRules, screen } from "./screen.ts";
import { type Change, modes, type Snapshot, type SnapshotStore } from "./snapshots.ts";

export interface ChangeRules extends Omit<ScreenRules, "base"> {
  /** Files of which only some fields may change. Each rule says why an edit is refused, if it is. */
  edits: Record<string, (before: string, after: string) => string | undefined>;
}

export interface Collected {
  snapshot: Snapshot;
  changed: string[];
  refused: Refusal[];
}

/** Brings a sandbox's changes into a new snapshot, less those that the screen refuses, which are undone there. */
export async function collectChanges(
  sandbox: Sandbox,
  store: SnapshotStore,
  rules: ChangeRules,
): Promise<Collected> {
  const base = sandbox.snapshot;
  const reported = await sandbox.changes();
  if (reported.length === 0) return { snapshot: base, changed: [], refused: [] };

  const { accepted, refused } = screen(reported, { ...rules, base: await store.entries(base) });
  const changes: Change[] = [];

  for (const item of accepted) {
    const change = await fetchChange(sandbox, item);
    const reason = change
      ? await editFault(change, store, base, rules)
      : "it changed while it was being read";
    if (reason) refused.push({ path: item.path, reason });
    else if (change) changes.push(change);
  }

  const snapshot = await store.write(base, changes);
  await sandbox.sync(store, snapshot, { discard: refused.map(({ path }) => path) });
  return { snapshot, changed: changes.map(({ path }) => path), refused };
}

async function fetchChange(sandbox: Sandbox, item: ChangedPath): Promise<Change | undefined> {
  const { path } = item;
  if (item.kind === "link") return { path, mode: modes.link, content: item.target };
  if (item.kind !== "file") return { path, deleted: true };

  try {
    // The screen passed the size that the runner gave, so no more than that is taken.
    const content = await sandbox.read(path, item.size);
    return { path, mode: item.executable ? modes.executable : modes.file, content };
  } catch (error) {
    if (error instanceof RunnerError) return undefined;
    throw error;
  }
}

async function editFault(
  change: Change,
  store: SnapshotStore,
  base: Snapshot,
  { edits }: ChangeRules,
): Promise<string | undefined> {
  const rule = Object.hasOwn(edits, change.path) ? edits[change.path] : undefined;
  if (!rule) return undefined;

  const before = (await store.texts(base, [change.path])).get(change.path);
  if (before === undefined || !("content" in change) || change.mode === modes.link)
    return "it cannot be created or removed";
  return rule(before, new TextDecoder().decode(Buffer.from(change.content)));
}
