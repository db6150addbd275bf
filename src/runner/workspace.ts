import { appendFileSync, lstatSync, readlinkSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { chunkBytes, places } from "../protocol/layout.ts";
import type { Answer, ChangedPath, Requests } from "../protocol/messages.ts";
import { git, gitFolder, type RunningGit, startGit } from "./git.ts";
import { createPrivateRepository, createProjectRepository } from "./repositories.ts";

const excludeFile = `${gitFolder}/info/exclude`;

/** Keeps the workspace equal to a snapshot, and finds what has changed since. */
export class Workspace {
  private incoming?: RunningGit;
  private scanned: string[] = [];

  constructor() {
    createPrivateRepository();
  }

  ignore(patterns: string[]): object {
    writeFileSync(excludeFile, patterns.map((pattern) => `${pattern}\n`).join(""));
    return {};
  }

  async ignoreUntracked(): Promise<object> {
    const literal = (path: string): string => `/${path.replace(/[\\*?[ ]/g, "\\$&")}\n`;
    appendFileSync(excludeFile, (await list("--others")).map(literal).join(""));
    return {};
  }

  async receive(chunk: Buffer): Promise<object> {
    this.incoming ??= startGit("index-pack", "--stdin", "--no-rev-index");

    const { input } = this.incoming;
    await new Promise((written) => input.write(chunk, written));
    return {};
  }

  async checkout({ tree, from, tag, discard }: Requests["checkout"]): Promise<object> {
    const incoming = this.incoming;
    this.incoming = undefined;
    incoming?.input.end();
    await incoming?.output;

    for (const path of discard.filter(isInRealFolder)) rmSync(at(path), { recursive: true, force: true });
    if (!from) await git("read-tree", "-u", "--reset", tree);
    else if (from !== tree) await moveBetween(from, tree);
    createProjectRepository(tree, tag);
    return {};
  }

  async changes(offset: number): Promise<Answer<"changes">> {
    if (offset === 0) this.scanned = [...new Set(await list("--modified", "--others"))];

    const paths: ChangedPath[] = [];
    let bytes = 0;
    for (const path of this.scanned.slice(offset)) {
      const change = describe(path);
      bytes += Buffer.byteLength(JSON.stringify(change));
      if (bytes > chunkBytes) break;
      paths.push(change);
    }
    return { paths, total: this.scanned.length };
  }
}

/** From a known tree, git looks only at the files that differ. */
async function moveBetween(from: string, to: string): Promise<void> {
  // Git would read again every file that is as new as its index, though nothing has touched them.
  const later = new Date(Date.now() + 2_000);
  utimesSync(`${gitFolder}/index`, later, later);
  await git("read-tree", "-u", "-m", from, to);
}

async function list(...kinds: string[]): Promise<string[]> {
  return (await git("ls-files", "-z", "--exclude-standard", ...kinds)).split("\0").slice(0, -1);
}

function describe(path: string): ChangedPath {
  if (path.endsWith("/")) return { kind: "other", path: path.slice(0, -1) };

  const status = isInRealFolder(path) ? lstatSync(at(path), { throwIfNoEntry: false }) : undefined;
  if (!status || status.isDirectory()) return { kind: "deleted", path };
  if (status.isSymbolicLink()) return { kind: "link", path, target: readlinkSync(at(path)) };
  if (!status.isFile()) return { kind: "other", path };
  return { kind: "file", path, size: status.size, executable: (status.mode & 0o100) !== 0 };
}

/** False when a folder on the way is gone, or has become a file or a link. */
function isInRealFolder(path: string): boolean {
  const folder = dirname(path);
  if (folder === ".") return true;
  return isInRealFolder(folder) && lstatSync(at(folder), { throwIfNoEntry: false })?.isDirectory() === true;
}

function at(path: string): string {
  return join(places.workspace, path);
}
