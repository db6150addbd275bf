import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type GitOptions, git, gitBytes, gitFields, gitStream } from "../../host/git.ts";
import { withLock } from "../../host/lock.ts";
import { type Project, projectFolder } from "../../host/project.ts";

/** A version of the project: the id of a git tree in its private store. */
export type Snapshot = string;

export const emptySnapshot: Snapshot = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

export const modes = { file: "100644", executable: "100755", link: "120000" } as const;

export interface Blob {
  mode: string;
  id: string;
}

/** A snapshot's files, by path. */
export type Entries = ReadonlyMap<string, Blob>;

export type Change =
  | { path: string; mode?: string; content: Buffer | string }
  | { path: string; blob: Blob }
  | { path: string; deleted: true };

export interface Difference {
  path: string;
  before?: Blob;
  after?: Blob;
}

// Objects are stored and packed without compression or deltas, and large ones are streamed.
const storeConfig = `[core]
repositoryformatversion = 0
compression = 0
bigFileThreshold = 4m
packedGitWindowSize = 8m
packedGitLimit = 32m
protectNTFS = false
[pack]
window = 0
threads = 1
[fastimport]
unpackLimit = 1
`;

/** A project's private git object store. Files are kept byte for byte, whatever the project's attributes say. */
export class SnapshotStore {
  readonly folder: string;
  private listed?: { snapshot: Snapshot; entries: Promise<Entries> };

  private constructor(readonly project: Project) {
    this.folder = join(projectFolder(project), "snapshots");
  }

  static async open(project: Project): Promise<SnapshotStore> {
    const store = new SnapshotStore(project);
    if (!existsSync(join(store.folder, "HEAD"))) await withLock(store.folder, async () => store.create());
    return store;
  }

  /** Options that point git at this store, and at none of the user's configuration. */
  options(more: Partial<GitOptions> = {}): GitOptions {
    const env = {
      GIT_DIR: this.folder,
      GIT_CONFIG_GLOBAL: "/dev/null",
      GIT_CONFIG_NOSYSTEM: "1",
      ...more.env,
    };
    return { cwd: this.folder, ...more, env };
  }

  entries(snapshot: Snapshot): Promise<Entries> {
    if (this.listed?.snapshot !== snapshot)
      this.listed = { snapshot, entries: listTree(snapshot, this.options()) };
    return this.listed.entries;
  }

  read(ids: string[]): Promise<Buffer[]> {
    return readBlobs(ids, this.options());
  }

  async sizes(ids: string[]): Promise<number[]> {
    const input = ids.map((id) => `${id}\n`).join("");
    return (await git(["cat-file", "--batch-check=%(objectsize)"], this.options({ input })))
      .split("\n")
      .map(Number);
  }

  /** The text of those of the paths that the snapshot has. */
  async texts(snapshot: Snapshot, paths: string[]): Promise<Map<string, string>> {
    const entries = await this.entries(snapshot);
    const present = paths.filter((path) => entries.has(path));
    const contents = await this.read(present.map((path) => entries.get(path)?.id ?? ""));
    return new Map(present.map((path, index) => [path, new TextDecoder().decode(contents[index])]));
  }

  /** The snapshot that results from changing `base`. The paths must have been screened. */
  async write(base: Snapshot, changes: Change[]): Promise<Snapshot> {
    if (changes.length === 0) return base;

    const answer = await git(
      ["fast-import", "--quiet"],
      this.options({ input: importScript(base, changes) }),
    );
    return /^040000 tree (\w+)/.exec(answer)?.[1] ?? emptySnapshot;
  }

  async diff(from: Snapshot, to: Snapshot): Promise<Difference[]> {
    const fields = await gitFields(["diff-tree", "-r", "-z", "--no-renames", from, to], this.options());
    const blob = (mode = "", id = ""): Blob | undefined => (mode === "000000" ? undefined : { mode, id });
    const differences: Difference[] = [];

    for (let index = 0; index < fields.length; index += 2) {
      const [oldMode, newMode, oldId, newId] = (fields[index] ?? "").slice(1).split(" ");
      differences.push({
        path: fields[index + 1] ?? "",
        before: blob(oldMode, oldId),
        after: blob(newMode, newId),
      });
    }
    return differences;
  }

  /** A git pack of what `snapshot` holds and `known` does not. */
  pack(snapshot: Snapshot, known: Snapshot): AsyncIterable<Buffer> {
    const input = `${snapshot}\n^${known}\n`;
    return gitStream(["pack-objects", "--revs", "--stdout", "--quiet"], this.options({ input }));
  }

  private create(): void {
    for (const part of ["objects", "refs", "info"]) mkdirSync(join(this.folder, part), { recursive: true });

    writeFileSync(join(this.folder, "config"), storeConfig);
    writeFileSync(join(this.folder, "info/attributes"), "* -text -filter -ident -working-tree-encoding\n");
    writeFileSync(join(this.folder, "HEAD"), "ref: refs/heads/none\n");
  }
}

export async function listTree(tree: string, options: GitOptions): Promise<Entries> {
  const entries = new Map<string, Blob>();

  for (const line of await gitFields(["ls-tree", "-r", "-z", "--full-tree", tree], options)) {
    const tab = line.indexOf("\t");
    entries.set(line.slice(tab + 1), {
      mode: line.slice(0, 6),
      id: line.slice(line.lastIndexOf(" ", tab) + 1, tab),
    });
  }
  return entries;
}

export async function readBlobs(ids: string[], options: GitOptions): Promise<Buffer[]> {
  if (ids.length === 0) return [];

  const input = `${ids.join("\n")}\n`;
  const batch = await gitBytes(["cat-file", "--batch=%(objectsize)"], { ...options, input });
  let offset = 0;

  return ids.map((id) => {
    const start = batch.indexOf("\n", offset) + 1;
    const size = Number(batch.toString("latin1", offset, start - 1));
    if (Number.isNaN(size)) throw new Error(`The git object ${id} is missing.`);

    offset = start + size + 1;
    return batch.subarray(start, start + size);
  });
}

async function* importScript(base: Snapshot, changes: Change[]): AsyncGenerator<string | Buffer> {
  yield "commit refs/import\ncommitter trust <> 0 +0000\ndata 0\n";
  if (base !== emptySnapshot) yield `M 040000 ${base} ""\n`;

  // Deletions go first, so that a folder can become a file.
  for (const change of changes) if ("deleted" in change) yield `D ${quoted(change.path)}\n`;

  for (const change of changes) {
    if ("blob" in change) yield `M ${change.blob.mode} ${change.blob.id} ${quoted(change.path)}\n`;
    if (!("content" in change)) continue;

    yield `M ${change.mode ?? modes.file} inline ${quoted(change.path)}\ndata ${Buffer.byteLength(change.content)}\n`;
    yield change.content;
    yield "\n";
  }

  // The tree is all that is wanted, so the branch is dropped again.
  yield `ls ""\n\nreset refs/import\n`;
}

function quoted(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}
