import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deflateSync } from "node:zlib";
import { places } from "../protocol/layout.ts";
import { gitFolder } from "./git.ts";

// Both repositories are laid out by hand: starting git for each step would double the time of a sync.

const identity = "trust <trust@localhost> 946684800 +0000";

/** The repository that the runner syncs and scans with. */
export function createPrivateRepository(): void {
  create(
    gitFolder,
    "[core]\nfsync = none\nprotectNTFS = false\nbigFileThreshold = 8m\n[checkout]\nworkers = 0\n",
  );
}

/** A one-commit repository in the workspace, for builds and agents that ask git. */
export function createProjectRepository(tree: string, tag: string | undefined): void {
  const folder = join(places.workspace, ".git");
  const commit = `tree ${tree}\nauthor ${identity}\ncommitter ${identity}\n\nSnapshot\n`;

  rmSync(folder, { recursive: true, force: true });
  create(folder, "[user]\nname = trust\nemail = trust@localhost\n");
  write(folder, "objects/info/alternates", `${gitFolder}/objects\n`);
  copyFileSync(join(gitFolder, "index"), join(folder, "index"));

  const commitId = writeObject(folder, "commit", commit);
  write(folder, "refs/heads/main", commitId);
  if (!tag) return;

  const annotation = `object ${commitId}\ntype commit\ntag ${tag}\ntagger ${identity}\n\n${tag}\n`;
  write(folder, `refs/tags/${tag}`, writeObject(folder, "tag", annotation));
}

function create(folder: string, config: string): void {
  for (const part of ["objects", "refs"]) mkdirSync(join(folder, part), { recursive: true });

  write(folder, "HEAD", "ref: refs/heads/main\n");
  // Saving a container as an image changes its files' inodes and fractions of a second.
  write(folder, "config", `[core]\ncheckStat = minimal\ntrustCtime = false\n${config}`);
  // A snapshot holds files in their checked-out form, so no attribute may convert them again.
  write(folder, "info/attributes", "* -text -filter -ident -working-tree-encoding\n");
}

function writeObject(folder: string, type: string, text: string): string {
  const object = Buffer.from(`${type} ${Buffer.byteLength(text)}\0${text}`);
  const id = createHash("sha1").update(object).digest("hex");

  write(folder, `objects/${id.slice(0, 2)}/${id.slice(2)}`, deflateSync(object));
  return id;
}

function write(folder: string, path: string, content: string | Buffer): void {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content);
}
