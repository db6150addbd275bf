import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A repository with that many committed text files of about 2 KB, 50 to a folder. */
export function projectOf(scratch, files) {
  const root = mkdtempSync(join(scratch, "project-"));

  for (let index = 0; index < files; index += 1) {
    const folder = join(root, `part${Math.floor(index / 2500)}`, `folder${Math.floor(index / 50)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file${index}.txt`), randomBytes(1000).toString("hex"));
  }

  const commit =
    "git -c user.name=bench -c user.email=bench@localhost -c gc.auto=0 commit -q --allow-empty -m Start";
  execFileSync("sh", ["-c", `git init -q && git add -A && ${commit}`], { cwd: root });
  return root;
}

/** A repository with one untracked file of random bytes. */
export function projectWithFile(scratch, megabytes) {
  const root = projectOf(scratch, 0);
  for (let written = 0; written < megabytes; written += 1)
    appendFileSync(join(root, "large.bin"), randomBytes(2 ** 20));
  return root;
}
