import { isAbsolute, relative } from "node:path";
import { git, gitFields } from "../../host/git.ts";
import type { Project } from "../../host/project.ts";
import { type Entries, listTree, modes, type Snapshot, type SnapshotStore } from "./snapshots.ts";

// Questions to the user's own repository. None of them runs a filter or touches its index.

export async function headCommit({ root, isRepository }: Project): Promise<string | undefined> {
  if (!isRepository) return undefined;
  return (await git(["rev-parse", "--quiet", "--verify", "HEAD"], { cwd: root, accept: [1] })) || undefined;
}

/** The folder of git hooks, when the project keeps it among its own files. */
export async function hookFolders({ root, isRepository }: Project): Promise<string[]> {
  if (!isRepository) return [];

  // Every call to git overrides this setting, so the project's own value is among the others.
  const values = await gitFields(["config", "-z", "--get-all", "core.hooksPath"], { cwd: root, accept: [1] });
  const folders = values.map((value) =>
    isAbsolute(value) ? relative(root, value) : value.replace(/^\.\/|\/$/g, ""),
  );
  return folders.filter((folder) => folder !== "" && folder !== "." && !folder.startsWith(".."));
}

/** Those of the paths that git would pass through a filter, such as LFS or git-crypt. */
export async function filteredPaths(root: string, paths: string[]): Promise<string[]> {
  const input = paths.map((path) => `${path}\0`).join("");
  const fields = await gitFields(["check-attr", "-z", "--stdin", "filter"], { cwd: root, input });

  // The fields come in threes: the path, the attribute and its value.
  return fields.filter(
    (_field, index) => index % 3 === 0 && !["unspecified", "unset"].includes(fields[index + 2] ?? ""),
  );
}

/** The id that the repository gives a file's checked-out form, after line-ending conversion. Not for filtered paths. */
export function blobId(
  root: string,
  path: string,
  content: Buffer,
  options: { isLink: boolean; write: boolean },
): Promise<string> {
  const conversion = options.isLink ? "--no-filters" : `--path=${path}`;
  const env = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "core.safecrlf", GIT_CONFIG_VALUE_0: "false" };
  return git(["hash-object", ...(options.write ? ["-w"] : []), conversion, "--stdin"], {
    cwd: root,
    env,
    input: content,
  });
}

/** Up to five files of a snapshot that a commit lacks or has otherwise, leaving out trust's own. */
export async function someUncommitted(
  store: SnapshotStore,
  snapshot: Snapshot,
  commit?: string,
): Promise<string[]> {
  const { root } = store.project;
  const committed = commit ? await listTree(commit, { cwd: root }) : new Map();
  const skipped = [".trust/", ...submodulesIn(committed)];
  const suspects = [...(await store.entries(snapshot))]
    .filter(
      ([path, { id }]) =>
        committed.get(path)?.id !== id && !skipped.some((folder) => path.startsWith(folder)),
    )
    .slice(0, 100);

  const filtered = new Set(
    await filteredPaths(
      root,
      suspects.map(([path]) => path),
    ),
  );
  const found: string[] = [];
  for (const [path, { id, mode }] of suspects.filter(([candidate]) => !filtered.has(candidate))) {
    const [content = Buffer.alloc(0)] = await store.read([id]);
    const converted = await blobId(root, path, content, { isLink: mode === modes.link, write: false });
    if (converted !== committed.get(path)?.id && found.push(path) === 5) break;
  }
  return found;
}

/** Their folders, each with a final slash. */
export function submodulesIn(committed: Entries): string[] {
  return [...committed].filter(([, { mode }]) => mode === "160000").map(([path]) => `${path}/`);
}
