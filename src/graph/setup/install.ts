import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, sep } from "node:path";
import { messageOf, UsageError } from "../../host/errors.ts";
import type { Project } from "../../host/project.ts";
import { type AgentFile, agentFiles } from "./agent-files.ts";

export interface FileChange {
  path: string;
  action: "created" | "updated" | "removed" | "unchanged";
}

interface Plan extends FileChange {
  text: string;
}

const byteOrderMark = "\ufeff";
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Registers trust with Claude Code and Codex, and adds its part to AGENTS.md. */
export function install(project: Project): FileChange[] {
  return editAll(project, "add");
}

export function uninstall(project: Project): FileChange[] {
  return editAll(project, "remove");
}

export function changesText(changes: FileChange[]): string {
  return changes.map(({ path, action }) => `${action.padEnd(9)}  ${path}`).join("\n");
}

/** Nothing is written until every file has been understood. */
function editAll({ root }: Project, edit: "add" | "remove"): FileChange[] {
  const plans = agentFiles.map((file) =>
    attempt(file.path, "Nothing was changed.", () => plan(root, file, edit)),
  );

  for (const one of plans) attempt(one.path, "The files before it were changed.", () => carryOut(root, one));
  return plans.map(({ path, action }) => ({ path, action }));
}

function attempt<T>(path: string, state: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    const line = cause instanceof Error && "line" in cause ? ` at line ${cause.line}` : "";
    const message = `Cannot edit ${path}: ${messageOf(cause).split("\n")[0]}${line}.`;
    throw new UsageError(message, `${state} Correct that file, and run the command again.`, { cause });
  }
}

function plan(root: string, file: AgentFile, edit: "add" | "remove"): Plan {
  const { path, empty } = file;
  const target = join(root, path);
  requireInside(root, target);

  const saved = existsSync(target) ? decoder.decode(readFileSync(target)) : undefined;
  const mark = saved?.startsWith(byteOrderMark) ? byteOrderMark : "";
  const content = saved?.slice(mark.length) ?? "";
  const before = content.trim() === "" ? empty : content;
  const after = file[edit](before);

  if (after === before) return { path, action: "unchanged", text: "" };
  if (saved === undefined) return { path, action: "created", text: after };

  const isSpent = after.trim() === empty.trim() && !lstatSync(target).isSymbolicLink();
  return { path, action: isSpent ? "removed" : "updated", text: mark + after };
}

/** A cloned project could link one of these names to any file of the user's. */
function requireInside(root: string, path: string): void {
  if (!lstatSync(path, { throwIfNoEntry: false })) {
    requireInside(root, dirname(path));
    return;
  }
  if (!existsSync(path)) throw new Error("a link leads to nothing");

  const real = `${realpathSync(path)}${sep}`;
  if (!real.startsWith(`${root}${sep}`)) throw new Error("a link leads out of the project");
  if (real.slice(root.length).toLowerCase().split(sep).includes(".git"))
    throw new Error("a link leads into .git");
}

function carryOut(root: string, { path, action, text }: Plan): void {
  const target = join(root, path);
  const folder = dirname(target);

  if (action === "removed") {
    rmSync(target);
    if (folder !== root && lstatSync(folder).isDirectory() && readdirSync(folder).length === 0)
      rmdirSync(folder);
  } else if (action !== "unchanged") {
    mkdirSync(folder, { recursive: true });
    writeFileSync(target, text);
  }
}
