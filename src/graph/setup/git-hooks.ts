import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { messageOf, UsageError } from "../../host/errors.ts";
import { git } from "../../host/git.ts";
import { packageRoot } from "../../host/package-root.ts";
import type { Project } from "../../host/project.ts";
import type { FileChange } from "./install.ts";
import { hashMarkers, withBlock, withoutBlock } from "./marked-block.ts";

export interface HookChange {
  /** Relative to the project where the hook is inside it. */
  path: string;
  action: FileChange["action"] | "skipped";
  /** Why a hook was skipped, and what to do. */
  reason?: string;
}

const hookNames = ["post-commit", "post-merge", "post-checkout", "post-rewrite"];
const shebang = "#!/bin/sh\n";
const shellScript = /^#!.*\b(ba|da|z|k)?sh\b.*\n/;

/** Makes git sync the graph in the background after it changes the working tree. The user's own hooks keep running. */
export async function installGitHooks(project: Project): Promise<HookChange[]> {
  if (!project.isRepository) {
    throw new UsageError(
      "This project is not a git repository, so it has no hooks.",
      "Run `git init` first.",
    );
  }

  const { gitFolder, folder } = await hooksFolder(project);
  const isOwn = isInside(gitFolder, folder);
  return hookNames.map((name) => {
    const file = join(folder, name);
    const change = isOwn
      ? addTo(file)
      : skip("the hooks folder is outside .git, so it is shared or another tool manages it");
    return { path: shownPath(project, file), ...change };
  });
}

export async function removeGitHooks(project: Project): Promise<FileChange[]> {
  if (!project.isRepository) return [];
  const { gitFolder, folder } = await hooksFolder(project);

  // `core.hooksPath` may have been set since the hooks were added.
  const folders = [...new Set([folder, join(gitFolder, "hooks")])].filter((one) => isInside(gitFolder, one));
  const files = folders.flatMap((one) => hookNames.map((name) => join(one, name)));

  return files.flatMap((file) => {
    if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return [];

    const before = readFileSync(file, "latin1");
    const after = withoutSync(file, before);
    if (after === before) return [];

    if (after === shebang) rmSync(file);
    else writeFileSync(file, after, "latin1");
    return { path: shownPath(project, file), action: after === shebang ? "removed" : "updated" };
  });
}

/** trust's git runs with `core.hooksPath` overridden, so the user's value is the one before the last. */
async function hooksFolder({ root }: Project): Promise<{ gitFolder: string; folder: string }> {
  const gitFolder = resolve(root, await git(["rev-parse", "--git-common-dir"], { cwd: root }));
  const settings = await git(["config", "--type=path", "--get-all", "core.hooksPath"], { cwd: root });
  const configured = settings.split("\n").at(-2);

  const folder = configured ? resolve(root, configured) : join(gitFolder, "hooks");
  return { gitFolder, folder };
}

/** `.git/hooks` is often a link to a folder that is committed or shared. */
function isInside(gitFolder: string, folder: string): boolean {
  if (existsSync(folder)) return realpathSync(folder).startsWith(realpathSync(gitFolder) + sep);
  return folder.startsWith(gitFolder + sep) && !lstatSync(folder, { throwIfNoEntry: false });
}

function withoutSync(file: string, text: string): string {
  try {
    return withoutBlock(text, hashMarkers);
  } catch (cause) {
    const remedy = "Correct that file, and run the command again.";
    throw new UsageError(`Cannot edit ${file}: ${messageOf(cause)}.`, remedy, { cause });
  }
}

/** The block goes straight after the first line, since the user's script may end with `exit` or `exec`. */
function addTo(file: string): Omit<HookChange, "path"> {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) return skip("it is a link");
  if (stats && process.platform !== "win32" && !(stats.mode & 0o100))
    return skip("it is not executable, so git does not run it");

  // Latin-1 gives back every byte as it was.
  const before = stats ? readFileSync(file, "latin1") : shebang;
  const first = shellScript.exec(before)?.[0];
  if (first === undefined) return skip("it is not a shell script");

  const rest = withoutSync(file, before).slice(first.length);
  const after = first + withBlock("", hashMarkers, Buffer.from(syncCommand()).toString("latin1")) + rest;
  if (after === before) return { action: "unchanged" };

  mkdirSync(join(file, ".."), { recursive: true });
  writeFileSync(file, after, { encoding: "latin1", mode: 0o755 });
  return { action: stats ? "updated" : "created" };
}

/** Hooks stay on this machine, and graphical git clients have a bare PATH, so the paths are written out. */
function syncCommand(): string {
  const quoted = [process.execPath, join(packageRoot, "bin/run.js")].map(
    (path) => `'${path.replaceAll("'", "'\\''")}'`,
  );
  return `(${quoted.join(" ")} sync </dev/null >/dev/null 2>&1 &)`;
}

function skip(cause: string): Omit<HookChange, "path"> {
  return { action: "skipped", reason: `${cause}; make that hook run \`trust sync\` yourself` };
}

function shownPath({ root }: Project, file: string): string {
  return (file.startsWith(root + sep) ? relative(root, file) : file).replaceAll(sep, "/");
}
