import { rmSync } from "node:fs";
import { join } from "node:path";
import { GitError, git } from "../../host/git.ts";
import { withLock } from "../../host/lock.ts";
import { type FileSelection, listFiles, listProjectFiles } from "./project-files.ts";
import type { Snapshot, SnapshotStore } from "./snapshots.ts";

/** Takes a snapshot of the working tree, which is only read. The store's own index spares unchanged files. */
export function capture(store: SnapshotStore, selection: FileSelection): Promise<Snapshot> {
  return withLock(store.folder, async () => {
    // Under the lock, git's own lock file can only be what a killed process left.
    rmSync(join(store.folder, "index.lock"), { force: true });

    for (let attempt = 1; ; attempt += 1) {
      try {
        return await captureOnce(store, selection);
      } catch (error) {
        // An editor that saves a file just as it is read makes git fail.
        if (!(error instanceof GitError) || attempt === 3) throw error;
      }
    }
  });
}

async function captureOnce(store: SnapshotStore, selection: FileSelection): Promise<Snapshot> {
  const { root } = store.project;
  const options = store.options({ cwd: root, env: { GIT_WORK_TREE: root } });
  const update = (flags: string[], paths: string[]): Promise<string> => {
    const input = Buffer.from(paths.map((path) => `${path}\0`).join(""), "latin1");
    return git(["update-index", ...flags, "-z", "--stdin"], { ...options, input });
  };

  const [files, indexed] = await Promise.all([listProjectFiles(store, selection), listFiles([], options)]);
  const wanted = new Set(files);
  const gone = indexed.filter((path) => !wanted.has(path));

  if (gone.length > 0) await update(["--force-remove"], gone);
  await update(["--add", "--remove", "--replace"], files.sort());
  return git(["write-tree"], options);
}

/** The tag that `git describe` would start from, for builds that take their version from it. */
export async function nearestTag({ project }: SnapshotStore): Promise<string | undefined> {
  if (!project.isRepository) return undefined;

  const tag = await git(["describe", "--tags", "--abbrev=0"], { cwd: project.root, accept: [128] });
  return /^\w[\w.+@/-]*$/.test(tag) && !tag.includes("..") ? tag : undefined;
}
