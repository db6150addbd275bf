import { existsSync, lstatSync, realpathSync, type Stats } from "node:fs";
import { dirname, join, relative } from "node:path";
import { UsageError } from "../../host/errors.ts";
import { type GitOptions, gitBytes } from "../../host/git.ts";
import { trustHome } from "../../host/home.ts";
import { isHome } from "../../host/project.ts";
import { counted, formatSize } from "../../host/units.ts";
import type { Limits } from "../config/sandbox-settings.ts";
import { ignoredAmong, ignoredAtHead } from "./ignored-at-head.ts";
import type { SnapshotStore } from "./snapshots.ts";

export interface FileSelection {
  /** Ignored files to take all the same, as patterns. */
  include: string[];
  limits: Pick<Limits, "files" | "file_size" | "project_size">;
}

// Installed packages and Finder's litter are never the project's own, even when no .gitignore says so.
const alwaysIgnored = ["node_modules/", ".venv/", "__pycache__/", ".DS_Store"].map(
  (name) => `--exclude=${name}`,
);

/**
 * The files of the working tree that belong in a snapshot: tracked and untracked, less the ignored, with
 * those of submodules. Paths are latin1 strings of their bytes, so that any name survives.
 */
export async function listProjectFiles(store: SnapshotStore, selection: FileSelection): Promise<string[]> {
  const { root, isRepository } = store.project;
  if (isHome(root)) {
    throw new UsageError(
      "Your home folder is not a project.",
      "Change to the project's folder, or make a new one.",
    );
  }

  // A plain folder is listed through the store, with an index that does not exist.
  const plainFolder = {
    cwd: root,
    env: { GIT_DIR: store.folder, GIT_WORK_TREE: root, GIT_INDEX_FILE: "/nonexistent" },
  };
  const options = isRepository ? { cwd: root } : plainFolder;
  const tally = new Tally(root, selection.limits);

  const patterns = selection.include.map((pattern) => `:(glob)${pattern.replace(/^\.?\//, "")}`);
  const [, included] = await Promise.all([
    addRepository(tally, store, "", [options]),
    patterns.length > 0 ? listFiles(["--others", "--", ...patterns], options) : [],
  ]);
  tally.add(included);
  return [...tally.files];
}

/** `repositories` runs from the project's own to the one at `prefix`. */
async function addRepository(
  tally: Tally,
  store: SnapshotStore,
  prefix: string,
  repositories: [GitOptions, ...GitOptions[]],
): Promise<void> {
  const [outermost] = repositories;
  const options = repositories.at(-1) ?? outermost;

  const listing = listFiles(["--cached", "--others", "--exclude-standard", ...alwaysIgnored], options);
  const [listed, hidden] = await Promise.all([listing, ignoredAtHead(store, options, listing)]);
  const untracked = prefix
    ? await listFiles(["--others", "--exclude-standard", ...alwaysIgnored], options)
    : [];
  const hiddenOutside = await ignoredAmong(
    untracked.map((path) => prefix + path),
    outermost,
  );

  const paths = listed.filter((path) => !hidden.has(path)).map((path) => prefix + path);
  for (const folder of tally.add(paths.filter((path) => !hiddenOutside.has(path)))) {
    const cwd = join(store.project.root, Buffer.from(folder, "latin1").toString());
    if (existsSync(join(cwd, ".git")))
      await addRepository(tally, store, `${folder}/`, [...repositories, { cwd }]);
  }
}

export async function listFiles(args: string[], options: GitOptions): Promise<string[]> {
  return (await gitBytes(["ls-files", "-z", ...args], options)).toString("latin1").split("\0").slice(0, -1);
}

/** Collects the paths that are files on disk, and refuses a project past the limits before anything is read. */
class Tally {
  readonly files = new Set<string>();
  private readonly root: string;
  private readonly ownFolder: string;
  private readonly realFolders = new Map([[".", true]]);
  private bytes = 0;

  constructor(
    root: string,
    private readonly limits: FileSelection["limits"],
  ) {
    this.root = Buffer.from(root).toString("latin1");
    this.ownFolder = Buffer.from(`${relative(root, realpathSync(trustHome()))}/`).toString("latin1");
  }

  /** Returns the paths that turned out to be folders: submodules and nested repositories. */
  add(paths: string[]): string[] {
    if (this.files.size + paths.length > this.limits.files) {
      throw tooLarge(`The project has more than ${counted(this.limits.files, "file")}`, "files");
    }

    const folders: string[] = [];
    for (const path of paths) {
      if (this.files.has(path) || path.startsWith(this.ownFolder) || !this.isRealFolder(dirname(path)))
        continue;

      const status = this.status(path);
      if (status?.isDirectory()) folders.push(path.replace(/\/$/, ""));
      else if (status?.isFile() || status?.isSymbolicLink()) this.addFile(path, status.size);
    }
    return folders;
  }

  private addFile(path: string, size: number): void {
    const { file_size, project_size } = this.limits;
    this.bytes += size;
    this.files.add(path);

    if (size > file_size) {
      throw tooLarge(`${Buffer.from(path, "latin1")} is larger than ${formatSize(file_size)}`, "file_size");
    }
    if (this.bytes > project_size) {
      throw tooLarge(`The project is larger than ${formatSize(project_size)}`, "project_size");
    }
  }

  private isRealFolder(folder: string): boolean {
    let isReal = this.realFolders.get(folder);
    isReal ??= this.isRealFolder(dirname(folder)) && this.status(folder)?.isDirectory() === true;
    this.realFolders.set(folder, isReal);
    return isReal;
  }

  private status(path: string): Stats | undefined {
    return lstatSync(Buffer.from(`${this.root}/${path}`, "latin1"), { throwIfNoEntry: false });
  }
}

function tooLarge(fact: string, key: string): UsageError {
  return new UsageError(
    `${fact}, which is the limit.`,
    `Ignore what the sandbox does not need in .gitignore, or raise sandbox.limits.${key}.`,
  );
}
