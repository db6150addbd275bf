import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { UsageError } from "../../host/errors.ts";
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

  const { folder, isOwn } = await hooksFolder(project);
  return hookNames.map((name) => {
    const file = join(folder, name);
    const change = isOwn
      ? addTo(file)
      : skip("core.hooksPath names a folder that is shared or that another tool manages");
    return { path: shownPath(project, file), ...change };
  });
}

export async function removeGitHooks(project: Project): Promise<FileChange[]> {
  if (!project.isRepository) return [];
  const { folder } = await hooksFolder(project);

  return hookNames.flatMap((name) => {
    const file = join(folder, name);
    const before = existsSync(file) ? readFileSync(file, "latin1") : "";
    const after = withoutBlock(before, hashMarkers);
    if (after === before) return [];

    if (after === shebang) rmSync(file);
    else writeFileSync(file, after, "latin1");
    return { path: shownPath(project, file), action: after === shebang ? "removed" : "updated" };
  });
}

/** trust's git runs with `core.hooksPath` overridden, so the user's value is the one before the last. */
async function hooksFolder({ root }: Project): Promise<{ folder: string; isOwn: boolean }> {
  const gitFolder = resolve(root, await git(["rev-parse", "--git-common-dir"], { cwd: root }));
  const settings = await git(["config", "--type=path", "--get-all", "core.hooksPath"], { cwd: root });
  const configured = settings.split("\n").at(-2);

  const folder = configured ? resolve(root, configured) : join(gitFolder, "hooks");
  return { folder, isOwn: folder.startsWith(gitFolder + sep) };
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

  const rest = withoutBlock(before, hashMarkers).slice(first.length);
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
