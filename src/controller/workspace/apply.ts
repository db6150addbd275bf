import { createHash, randomUUID } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync, rmSync, type Stats } from "node:fs";
import { dirname, join, relative } from "node:path";
import { codeOf, RefusalError } from "../../host/errors.ts";
import { git } from "../../host/git.ts";
import { specsFolder } from "../spec/spec-files.ts";
import { blobId, filteredPaths, headCommit } from "./repository.ts";
import {
  type Difference,
  type Entries,
  listTree,
  modes,
  type Snapshot,
  type SnapshotStore,
} from "./snapshots.ts";

interface OnDisk {
  mode: string;
  content: Buffer;
}

/**
 * Writes what changed between two snapshots into the working tree, and returns the paths. It changes nothing
 * unless every file that it would replace is committed, and as it was when the run started.
 */
export async function applyChanges(
  store: SnapshotStore,
  base: Snapshot,
  result: Snapshot,
): Promise<string[]> {
  const { root } = store.project;
  const pending = (await store.diff(base, result)).filter((difference) => !isSettled(root, difference));

  const head = await headCommit(store.project);
  const committed = head ? await listTree(head, { cwd: root }) : new Map();
  const filtered = new Set(
    head
      ? await filteredPaths(
          root,
          pending.map(({ path }) => path),
        )
      : [],
  );
  const deleted = new Set(pending.filter(({ after }) => !after).map(({ path }) => path));

  const conflicts: string[] = [];
  for (const difference of pending) {
    const { path } = difference;
    const conflict =
      obstacle(root, path, deleted) ?? (await loss(root, difference, committed, filtered.has(path)));
    if (conflict) conflicts.push(`  ${path}: ${conflict}`);
  }
  if (conflicts.length > 0) {
    const remedy = store.project.isRepository
      ? "Commit those files or move them away. If you have changed them since, merge the run's branch with git."
      : "Run `git init`, commit your files, and apply again.";
    throw new RefusalError(
      `Nothing was applied, because it would overwrite your work:\n${conflicts.join("\n")}`,
      remedy,
    );
  }

  for (const path of deleted) rmSync(join(root, path));
  await writeFiles(
    store,
    result,
    pending.filter(({ after }) => after).map(({ path }) => path),
  );
  return pending.map(({ path }) => path);
}

/** The working tree has the result already, or it is a SPEC that was saved there and that the user may have edited. */
function isSettled(root: string, { path, after }: Difference): boolean {
  const file = onDisk(root, path);
  if (!after) return !file;
  return (
    file !== undefined &&
    (path.startsWith(`${specsFolder}/`) || (file.mode === after.mode && idOf(file) === after.id))
  );
}

/** A link or a file on the way to the path, or a folder in its place. */
function obstacle(root: string, path: string, deleted: Set<string>): string | undefined {
  for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) {
    if (onDisk(root, folder) && !deleted.has(folder)) return `${folder} is not a folder`;
  }
  if (!statusOf(root, path)?.isDirectory()) return undefined;

  const inside = readdirSync(join(root, path), { recursive: true, withFileTypes: true });
  const staying = inside.some(
    (entry) => !entry.isDirectory() && !deleted.has(relative(root, join(entry.parentPath, entry.name))),
  );
  return staying ? "it is a folder with files in it" : undefined;
}

async function loss(
  root: string,
  { path, before }: Difference,
  committed: Entries,
  isFiltered: boolean,
): Promise<string | undefined> {
  const file = onDisk(root, path);
  if (!file) return before && "it was deleted after the run started";
  if (!before) return "a file of that name is there, ignored or new";
  if (idOf(file) !== before.id) return "it has changed since the run started";
  if (isFiltered) return "it has a git filter, so trust cannot tell whether it is committed";

  const inHead = committed.get(path)?.id;
  if (inHead === before.id) return undefined;

  const converted =
    inHead && (await blobId(root, path, file.content, { isLink: file.mode === modes.link, write: false }));
  return inHead && converted === inHead ? undefined : "it is not committed";
}

async function writeFiles(store: SnapshotStore, snapshot: Snapshot, paths: string[]): Promise<void> {
  const { root } = store.project;
  const index = join(store.folder, `tmp_index_${randomUUID()}`);
  const options = store.options({ cwd: root, env: { GIT_WORK_TREE: root, GIT_INDEX_FILE: index } });

  try {
    await git(["read-tree", snapshot], options);
    await git(["checkout-index", "--force", "-z", "--stdin"], {
      ...options,
      input: paths.map((path) => `${path}\0`).join(""),
    });
  } finally {
    rmSync(index, { force: true });
  }
}

function onDisk(root: string, path: string): OnDisk | undefined {
  const status = statusOf(root, path);
  if (!status || status.isDirectory()) return undefined;
  if (status.isSymbolicLink()) return { mode: modes.link, content: readlinkSync(join(root, path), "buffer") };

  const content = status.isFile() ? readFileSync(join(root, path)) : Buffer.alloc(0);
  return { mode: status.mode & 0o100 ? modes.executable : modes.file, content };
}

function statusOf(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(join(root, path));
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

function idOf({ content }: OnDisk): string {
  return createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
}
