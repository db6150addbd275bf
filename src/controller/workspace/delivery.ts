import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { RefusalError } from "../../host/errors.ts";
import { type GitOptions, git, gitBytes } from "../../host/git.ts";
import { applyChanges } from "./apply.ts";
import { blobId, filteredPaths, headCommit, submodulesIn } from "./repository.ts";
import {
  type Difference,
  type Entries,
  listTree,
  modes,
  readBlobs,
  type Snapshot,
  type SnapshotStore,
} from "./snapshots.ts";

export interface Milestone {
  kind: string;
  /** A conventional commit's message. */
  message: string;
  snapshot: Snapshot;
}

export interface Branch {
  branch: string;
  commit: string;
}

export interface Delivery {
  /** The working tree, and the commit if there was one, when the run started. */
  base: Snapshot;
  head?: string;
  milestones: Milestone[];
  branch: string;
  /** What an earlier delivery of the same run wrote. That branch moves, unless the user has touched it. */
  earlier?: Branch;
  /** Dates the commits, so that delivering twice makes the same ones. */
  date: string;
}

/** Commits the run's own changes on a branch of its own. No other ref, and no index or file, changes. */
export async function writeBranch(store: SnapshotStore, delivery: Delivery): Promise<Branch> {
  const { root } = store.project;
  const scratch = mkdtempSync(join(store.folder, "tmp_delivery"));

  try {
    const options = {
      cwd: root,
      env: { ...(await signature(root, delivery.date)), GIT_INDEX_FILE: join(scratch, "index") },
    };
    const tip = await new Committer(store, delivery, options, scratch).commitAll();
    return { branch: await pointBranch(root, delivery, tip), commit: tip };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Checks the branch out in a folder that started empty. False, with nothing changed, if the user has been at work there. */
export async function checkOut(
  store: SnapshotStore,
  { base, milestones }: Delivery,
  branch: string,
): Promise<boolean> {
  const options = { cwd: store.project.root };
  const isOnBranch =
    (await git(["symbolic-ref", "--quiet", "HEAD"], { ...options, accept: [1] })) === `refs/heads/${branch}`;
  const isUntouched = !(await headCommit(store.project)) && (await git(["ls-files"], options)) === "";
  if (!isOnBranch && !isUntouched) return false;

  try {
    await applyChanges(store, base, milestones.at(-1)?.snapshot ?? base);
  } catch (error) {
    if (error instanceof RefusalError) return false;
    throw error;
  }

  await git(["symbolic-ref", "HEAD", `refs/heads/${branch}`], options);
  await git(["read-tree", "HEAD"], options);
  return true;
}

class Committer {
  private committed: Entries = new Map();

  constructor(
    private readonly store: SnapshotStore,
    private readonly delivery: Delivery,
    private readonly options: GitOptions,
    private readonly scratch: string,
  ) {}

  async commitAll(): Promise<string> {
    const { head, base, milestones } = this.delivery;
    if (head) this.committed = await listTree(head, this.options);

    let tip = head;
    let tree = head && (await git(["rev-parse", `${head}^{tree}`], this.options));
    for (const { message, snapshot } of milestones) {
      const next = await this.treeWith(await this.store.diff(base, snapshot));
      if (next === tree) continue;

      tree = next;
      tip = await git(["commit-tree", tree, ...(tip ? ["-p", tip] : [])], {
        ...this.options,
        input: `${message}\n`,
      });
    }
    return tip ?? "";
  }

  private async treeWith(differences: Difference[]): Promise<string> {
    await this.refuseUncommittable(differences.map(({ path }) => path));

    const lines: string[] = [];
    for (const difference of differences)
      lines.push(`${await this.indexEntry(difference)}\t${difference.path}\0`);

    await git(["read-tree", this.delivery.head ?? "--empty"], this.options);
    await git(["update-index", "-z", "--index-info"], { ...this.options, input: lines.join("") });
    return git(["write-tree"], this.options);
  }

  private async refuseUncommittable(paths: string[]): Promise<void> {
    const submodules = submodulesIn(this.committed);
    const reasons = [
      ...(await filteredPaths(this.options.cwd, paths)).map(
        (path) => `${path} has a git filter, which trust never runs`,
      ),
      ...paths
        .filter((path) => submodules.some((folder) => path.startsWith(folder)))
        .map((path) => `${path} is in a submodule`),
    ];
    if (reasons.length > 0) throw new RefusalError(`No branch was written: ${reasons.join("; ")}.`, "");
  }

  private async indexEntry({ path, before, after }: Difference): Promise<string> {
    const inHead = this.committed.get(path);
    if (!after) return `0 ${"0".repeat(inHead?.id.length ?? 40)}`;

    const isLink = after.mode === modes.link;
    const stored = async (id: string): Promise<string> => {
      const [content = Buffer.alloc(0)] = await this.store.read([id]);
      return blobId(this.options.cwd, path, content, { isLink, write: true });
    };

    const result = await stored(after.id);
    const start = before && inHead && !isLink ? await stored(before.id) : undefined;
    const hadEdits = inHead && start && start !== inHead.id;
    return `${after.mode} ${hadEdits ? await this.withoutEdits([inHead.id, start, result]) : result}`;
  }

  /** The file had uncommitted edits when the run started. They are the user's, and stay out of the commit. */
  private async withoutEdits(versions: [committed: string, start: string, result: string]): Promise<string> {
    const contents = await readBlobs(versions, this.options);
    if (contents.some((content) => content.includes(0))) return versions[2];

    const files = contents.map((content, index) => {
      writeFileSync(join(this.scratch, String(index)), content);
      return join(this.scratch, String(index));
    });
    const merged = await gitBytes(["merge-file", "--stdout", "--theirs", ...files], this.options);
    return git(["hash-object", "-w", "--no-filters", "--stdin"], { ...this.options, input: merged });
  }
}

/** Takes the first name that is free, or that has this very commit from a delivery that was cut short. */
async function pointBranch(
  root: string,
  { branch: wanted, earlier }: Delivery,
  commit: string,
): Promise<string> {
  const format = "--format=%(refname:strip=2) %(objectname)%(if)%(worktreepath)%(then) checked-out%(end)";
  const lines = (await git(["for-each-ref", format, "refs/heads"], { cwd: root })).split("\n");
  const tips = new Map(lines.map((line) => line.split(" ", 2) as [string, string]));

  async function update(branch: string, old: string): Promise<string> {
    await git(["update-ref", `refs/heads/${branch}`, commit, old], { cwd: root });
    return branch;
  }
  if (earlier && lines.includes(`${earlier.branch} ${earlier.commit}`))
    return update(earlier.branch, earlier.commit);

  // Git has no room for trust/x beside a branch named trust.
  const names = [...tips.keys()];
  const name = names.some((other) => wanted.startsWith(`${other}/`)) ? wanted.replaceAll("/", "-") : wanted;

  for (let number = 1; ; number += 1) {
    const branch = number === 1 ? name : `${name}-${number}`;
    if (tips.get(branch) === commit) return branch;
    if (!names.some((other) => `${other}/`.startsWith(`${branch}/`))) return update(branch, "");
  }
}

async function signature(root: string, date: string): Promise<Record<string, string>> {
  const setting = (key: string): Promise<string> => git(["config", key], { cwd: root, accept: [1] });
  const [name, email] = await Promise.all([setting("user.name"), setting("user.email")]);

  const entries = ["AUTHOR", "COMMITTER"].flatMap((who) => [
    [`GIT_${who}_NAME`, process.env[`GIT_${who}_NAME`] || name || "trust"],
    [`GIT_${who}_EMAIL`, process.env[`GIT_${who}_EMAIL`] || email || "trust@localhost"],
    [`GIT_${who}_DATE`, `${Math.floor(Date.parse(date) / 1000)} +0000`],
  ]);
  return Object.fromEntries(entries);
}
