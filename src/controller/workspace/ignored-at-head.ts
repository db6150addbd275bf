import { lstatSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { digest } from "../../host/digest.ts";
import { type GitOptions, git, gitBytes } from "../../host/git.ts";
import { readStateFile, writeStateFile } from "../../host/state-file.ts";
import { listTree, modes, readBlobs, type SnapshotStore } from "./snapshots.ts";

interface Head {
  commit: string;
  /** The text of each .gitignore, by path. */
  rules: [string, string][];
}

/**
 * The listed paths that are not in HEAD, and that HEAD's .gitignore files ignore. An edit that empties
 * .gitignore must not be a way to bring a secret into a sandbox.
 */
export async function ignoredAtHead(
  store: SnapshotStore,
  repository: GitOptions,
  listing: Promise<string[]>,
): Promise<Set<string>> {
  const head = await readHead(store, repository);
  if (!head || head.rules.every(([path, text]) => textOnDisk(join(repository.cwd, path)) === text))
    return new Set();

  const names = await gitBytes(["ls-tree", "-r", "-z", "--name-only", head.commit], repository);
  const committed = new Set(names.toString("latin1").split("\0"));
  const candidates = (await listing).filter((path) => !committed.has(path));
  return matching(store, head, candidates);
}

async function readHead(store: SnapshotStore, repository: GitOptions): Promise<Head | undefined> {
  const commit = await git(["rev-parse", "--quiet", "--verify", "HEAD"], { ...repository, accept: [1] });
  if (!commit) return undefined;

  // Finding the rules reads the whole tree, so they are kept until HEAD moves.
  const cacheFile = join(store.folder, `rules-${digest(repository.cwd)}.json`);
  const head = readStateFile<Head>(cacheFile);
  if (head?.commit === commit) return head;

  const files = [...(await listTree(commit, repository))].filter(
    ([path, { mode }]) =>
      basename(path) === ".gitignore" && mode !== modes.link && !path.split("/").includes(".."),
  );
  const texts = await readBlobs(
    files.map(([, { id }]) => id),
    repository,
  );
  const rules = files.map(([path], index): [string, string] => [path, String(texts[index])]);
  writeStateFile(cacheFile, { commit, rules });
  return { commit, rules };
}

function textOnDisk(path: string): string | undefined {
  try {
    return lstatSync(path).isFile() ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}

async function matching(store: SnapshotStore, head: Head, paths: string[]): Promise<Set<string>> {
  const folder = mkdtempSync(join(store.folder, "tmp_rules"));

  try {
    for (const [path, text] of head.rules) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }

    return await ignoredAmong(paths, store.options({ cwd: folder, env: { GIT_WORK_TREE: folder } }));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Those of the paths that a work tree's rules ignore, whether or not they are tracked. */
export async function ignoredAmong(paths: string[], options: GitOptions): Promise<Set<string>> {
  if (paths.length === 0) return new Set();

  const input = Buffer.from(paths.map((path) => `./${path}\0`).join(""), "latin1");
  const ignored = await gitBytes(["check-ignore", "--no-index", "--stdin", "-z"], {
    ...options,
    input,
    accept: [1],
  });
  return new Set(
    ignored
      .toString("latin1")
      .split("\0")
      .map((path) => path.slice("./".length)),
  );
}
