import { posix } from "node:path";
import picomatch from "picomatch";
import { formatSize } from "../../host/units.ts";
import type { ChangedPath } from "../../protocol/messages.ts";
import { type Entries, modes } from "./snapshots.ts";

export interface Refusal {
  path: string;
  reason: string;
}

export interface ScreenRules {
  /** The snapshot that the changes apply to. */
  base: Entries;
  /** More paths that are protected, such as the project's hook folder, as patterns. */
  alsoProtected: string[];
  /** Protected paths that the user's policy opens, as patterns. */
  allowProtected: string[];
  maxBytes: number;
  /** Why the stage may not change this path, if it may not. */
  ownership(path: string): string | undefined;
}

// What editors, shells, git, CI and coding agents run or obey without being asked, and trust's own folder.
const protectedNames = [
  ...[".vscode", ".idea", ".zed", ".devcontainer", ".devcontainer.json", "*.code-workspace"],
  ...[".nvim.lua", ".exrc", ".dir-locals.el", ".envrc", "mise.toml", ".mise.toml"],
  ...[
    ".husky",
    ".githooks",
    ".pre-commit-config.yaml",
    "lefthook.yml",
    ".lefthook.yml",
    ".gitmodules",
    ".gitattributes",
  ],
  ...[".mcp.json", ".claude", ".codex", ".cursor", ".gemini", ".windsurf", ".trust"],
  ...[".github/workflows", ".gitlab-ci.yml"],
];

/** Splits what came out of a sandbox into what may enter a snapshot and what may not. */
export function screen(
  changes: ChangedPath[],
  rules: ScreenRules,
): { accepted: ChangedPath[]; refused: Refusal[] } {
  const isProtected = matcher([...protectedNames.map((name) => `**/${name}`), ...rules.alsoProtected]);
  const isAllowed = matcher(rules.allowProtected);
  const links = linksAround(changes, rules.base);
  const accepted: ChangedPath[] = [];
  const refused: Refusal[] = [];
  let bytes = 0;

  function reasonToRefuse(change: ChangedPath): string | undefined {
    const { path } = change;
    const fault = pathFault(path) ?? shapeFault(change, links);
    if (fault) return fault;

    if (isProtected(plain(path)) && !isAllowed(path)) {
      return "it is protected, because tools run or obey it on their own (sandbox.allow_protected opens it)";
    }
    if (change.kind === "file" && bytes + change.size > rules.maxBytes) {
      return `the change would pass ${formatSize(rules.maxBytes)} (sandbox.limits.change_size)`;
    }
    return rules.ownership(path);
  }

  for (const change of changes) {
    const reason = reasonToRefuse(change);
    if (reason) refused.push({ path: change.path, reason });
    else accepted.push(change);
    if (!reason && change.kind === "file") bytes += change.size;
  }
  return withoutDisplacement(accepted, refused, rules.base);
}

/** Why a path cannot name a file of the project, if it cannot. */
export function pathFault(path: string): string | undefined {
  const parts = path.split("/");

  if (parts.some((part) => part === "" || part === "." || part === ".."))
    return "it is not a path inside the project";
  if (/[\p{Cc}\p{Cs}\\\ufffd]/u.test(path))
    return "its name has a control character, a backslash or invalid UTF-8";
  if (path.length > 1024 || parts.some((part) => Buffer.byteLength(part) > 255))
    return "its name is too long";
  if (
    plain(path)
      .split("/")
      .some((part) => /^(\.git|git~\d+)$/.test(part))
  )
    return "it is inside .git";
  return undefined;
}

/** The path as macOS and Windows would take it: they pass over case, some marks, final dots and streams. */
function plain(path: string): string {
  const visible = path
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .toLowerCase();
  return visible
    .split("/")
    .map((part) => part.replace(/:.*/, "").replace(/(?<=[^. ])[. ]+$/, ""))
    .join("/");
}

function matcher(patterns: string[]): (path: string) => boolean {
  const withContents = patterns.flatMap((pattern) => [pattern, `${pattern.replace(/\/$/, "")}/**`]);
  return picomatch(withContents, { dot: true, nocase: true });
}

/** Every link that the snapshot has or would have. A deletion may yet be refused, so it removes none. */
function linksAround(changes: ChangedPath[], base: Entries): Set<string> {
  const links = new Set<string>();
  for (const [path, { mode }] of base) if (mode === modes.link) links.add(plain(path));
  for (const change of changes) if (change.kind === "link") links.add(plain(change.path));
  return links;
}

function shapeFault(change: ChangedPath, links: Set<string>): string | undefined {
  if (change.kind === "deleted") return undefined;
  if (change.kind === "other") return "it is neither a file nor a link";
  if (foldersOf(plain(change.path)).some((folder) => links.has(folder)))
    return "it is written through a link";
  if (change.kind === "file") return undefined;

  // With `..` only at the start and no second link on the way, the target is exactly what it seems to be.
  const target = posix.join(posix.dirname(change.path), change.target).replace(/\/$/, "");
  const isPlain =
    !change.target.startsWith("/") && !/(^|\/)\.\.(\/|$)/.test(change.target.replace(/^(\.\.\/)+/, ""));
  if (!isPlain || pathFault(target))
    return `it is a link that leads out of the project's files, to ${change.target}`;
  if ([...foldersOf(plain(target)), plain(target)].some((step) => links.has(step)))
    return "it is a link to a link";
  return undefined;
}

/** A file in a folder's place, or the reverse, removes what was there, so that must be an accepted deletion. */
function withoutDisplacement(
  accepted: ChangedPath[],
  refused: Refusal[],
  base: Entries,
): { accepted: ChangedPath[]; refused: Refusal[] } {
  const deleted = new Set(accepted.filter(({ kind }) => kind === "deleted").map(({ path }) => path));
  const added = accepted.filter(({ kind, path }) => kind !== "deleted" && !base.has(path));
  const stray = [...deleted].filter((path) => !base.has(path));

  const staying = added.length > 0 ? [...base.keys()].filter((path) => !deleted.has(path)) : [];
  const files = new Set(staying);
  const folders = new Set(staying.flatMap(foldersOf));
  const displacing = added
    .map(({ path }) => path)
    .filter((path) => folders.has(path) || foldersOf(path).some((folder) => files.has(folder)));

  const dropped = new Set([...displacing, ...stray]);
  return {
    accepted: accepted.filter(({ path }) => !dropped.has(path)),
    refused: [
      ...refused,
      ...displacing.map((path) => ({ path, reason: "it replaces files that must stay" })),
    ],
  };
}

function foldersOf(path: string): string[] {
  const parts = path.split("/");
  return parts.slice(1).map((_part, index) => parts.slice(0, index + 1).join("/"));
}
