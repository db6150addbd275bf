import { existsSync, lstatSync, readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../host/errors.ts";
import { git, gitFields } from "../host/git.ts";
import { withLock } from "../host/lock.ts";
import { type Project, projectFolder } from "../host/project.ts";
import { cached } from "./cached.ts";
import type { Source, SourceEntry } from "./source.ts";

/** Folders that tools fill, which are left out even where no ignore file says so. */
const installedFolders = ["node_modules", ".venv", "site-packages", "__pycache__"];

// Some file systems keep times to two seconds, so a second edit within that span may leave no trace.
const settleMilliseconds = 2000;

/** A project's tracked and untracked files, less the ignored ones, as they are on disk now. */
export function workingTree(project: Project): Source {
  let lastListed: string[] = [];

  return {
    async list(wanted) {
      const listing = listPaths(project);
      const settledBefore = Date.now() - settleMilliseconds;
      const inspect = (path: string): SourceEntry | undefined => entryFor(project.root, path, settledBefore);

      // While git lists the files, those of the last time can be looked at already.
      const entries = new Map(lastListed.map((path) => [path, inspect(path)]));
      lastListed = [...new Set(await listing)].filter(
        (path) => entries.has(path) || wanted(path) || path.endsWith("/"),
      );
      return lastListed.flatMap((path) => cached(entries, path, () => inspect(path)) ?? []);
    },

    async read(entries) {
      return entries.map(({ path }) => {
        try {
          return readFileSync(join(project.root, path));
        } catch (error) {
          return error as Error;
        }
      });
    },
  };
}

async function listPaths(project: Project): Promise<string[]> {
  const location = project.isRepository
    ? []
    : [`--git-dir=${await emptyRepository(project)}`, "--work-tree=."];
  const excludes = installedFolders.map((folder) => `--exclude=${folder}/`);
  const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", ...excludes];
  const paths = await gitFields([...location, ...listing], { cwd: project.root });

  // git ends an untracked repository's path with a slash. Submodules get the same mark.
  return paths.includes(".gitmodules") ? paths.map((path) => markFolder(project.root, path)) : paths;
}

function markFolder(root: string, path: string): string {
  return !path.endsWith("/") && existsSync(join(root, path, ".git")) ? `${path}/` : path;
}

/** git lists a plain folder, ignore files and all, if it is lent a repository that tracks nothing. */
async function emptyRepository(project: Project): Promise<string> {
  const folder = join(projectFolder(project), "empty.git");

  await withLock(folder, async () => {
    if (existsSync(join(folder, "objects"))) return;
    await git(["init", "--bare", "--template=", folder], { cwd: project.root });
  });
  return folder;
}

function entryFor(root: string, path: string, settledBefore: number): SourceEntry | undefined {
  if (path.endsWith("/")) return unreadable(path.slice(0, -1), "another git repository; run trust inside it");

  let stats: Stats;
  try {
    stats = lstatSync(`${root}/${path}`);
  } catch (error) {
    if (path.includes("\ufffd")) return unreadable(path, "its name is not UTF-8");
    const code = codeOf(error);
    return code === "ENOENT" || code === "ENOTDIR" ? undefined : unreadable(path, `cannot be read (${code})`);
  }

  if (stats.isDirectory()) return undefined;
  if (!stats.isFile())
    return unreadable(path, stats.isSymbolicLink() ? "symbolic link" : "not a regular file");

  const stamp = `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino}`;
  return { path, size: stats.size, stamp: stats.ctimeMs < settledBefore ? stamp : "" };
}

function unreadable(path: string, reason: string): SourceEntry {
  return { path, stamp: reason, unreadable: reason };
}
