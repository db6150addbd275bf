import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { applyChanges } from "../../../src/controller/workspace/apply.ts";
import { writeBranch } from "../../../src/controller/workspace/delivery.ts";
import { headCommit } from "../../../src/controller/workspace/repository.ts";
import { folderWith, repositoryWith, runGit, writeFiles } from "../../support/folders.ts";
import { controllerIn } from "../../support/homes.ts";

/** A run that starts now and makes these changes. */
async function runMaking(cwd: string, files: Record<string, string | null>) {
  const { store, capture, project } = await controllerIn(cwd);
  const base = await capture();
  const changes = Object.entries(files).map(([path, content]) =>
    content === null ? { path, deleted: true } : { path, content },
  );
  const snapshot = await store.write(base, changes);
  const milestones = [{ kind: "feature", message: "feat: work", snapshot }];
  const delivery = {
    base,
    head: await headCommit(project),
    milestones,
    branch: "trust/work",
    date: "2027-01-01T00:00:00Z",
  };

  return {
    deliver: async (earlier?) => (await writeBranch(store, { ...delivery, earlier })).branch,
    apply: () => applyChanges(store, base, snapshot),
  };
}

const read = (cwd: string, path: string) => readFileSync(join(cwd, path), "utf8");
const lines = (...replaced: string[]) => `${[replaced[0], 2, 3, 4, 5, 6, 7, replaced[1]].join("\n")}\n`;

it("commits only the run's own changes, and leaves the tree, the index and the stash as they were", async () => {
  const cwd = repositoryWith({ "shared.txt": lines("1", "8"), "old.txt": "o", "mine.txt": "m" });
  writeFiles(cwd, { "mine.txt": "stashed" });
  runGit(cwd, "stash");
  writeFiles(cwd, { "mine.txt": "staged", "shared.txt": lines("mine", "8"), "untracked.txt": "u" });
  runGit(cwd, "add", "mine.txt");
  const standing = () => [
    runGit(cwd, "status", "--porcelain", "--branch"),
    runGit(cwd, "diff", "HEAD"),
    runGit(cwd, "stash", "list"),
  ];
  const before = standing();

  await (
    await runMaking(cwd, { "shared.txt": lines("mine", "theirs"), "old.txt": null, "new.txt": "n" })
  ).deliver();

  expect(runGit(cwd, "diff", "--name-status", "main", "trust/work")).toBe(
    "A\tnew.txt\nD\told.txt\nM\tshared.txt",
  );
  expect(`${runGit(cwd, "show", "trust/work:shared.txt")}\n`).toBe(lines("1", "theirs"));
  expect(standing()).toEqual(before);
});

it("moves no branch that exists, and makes no second one when it is repeated", async () => {
  const cwd = repositoryWith({ a: "" });
  runGit(cwd, "branch", "trust/work");
  const { deliver } = await runMaking(cwd, { b: "" });

  expect([await deliver(), await deliver()]).toEqual(["trust/work-2", "trust/work-2"]);
  expect(runGit(cwd, "rev-parse", "trust/work")).toBe(runGit(cwd, "rev-parse", "main"));
});

it("converts line endings as the repository does, in both directions", async () => {
  const cwd = repositoryWith({ ".gitattributes": "*.txt text eol=crlf\n", "a.txt": "1\r\n2\r\n" });
  const { deliver, apply } = await runMaking(cwd, { "a.txt": "1\r\n3\r\n" });

  await deliver();
  expect(runGit(cwd, "diff", "--numstat", "main", "trust/work")).toBe("1\t1\ta.txt");
  await apply();
  expect(read(cwd, "a.txt")).toBe("1\r\n3\r\n");
});

it("runs no hook or filter, and refuses a filtered path by name", async () => {
  const marker = join(folderWith(), "ran");
  const cwd = repositoryWith({
    ".gitattributes": "*.secret filter=spy\n",
    "hooks/reference-transaction": `#!/bin/sh\ntouch ${marker}\n`,
  });
  chmodSync(join(cwd, "hooks/reference-transaction"), 0o755);
  runGit(cwd, "config", "core.hooksPath", "hooks");
  runGit(cwd, "config", "filter.spy.clean", `touch ${marker}; cat`);

  await expect((await runMaking(cwd, { "key.secret": "k" })).deliver()).rejects.toThrow(
    "key.secret has a git filter",
  );
  expect(await (await runMaking(cwd, { "plain.txt": "p" })).deliver()).toBe("trust/work");
  expect(existsSync(marker)).toBe(false);
});

it("applies additions, edits and deletions beside other uncommitted work, and again to no effect", async () => {
  const cwd = repositoryWith({ "a.txt": "a", "folder/b.txt": "b", "mine.txt": "m" });
  const { apply } = await runMaking(cwd, {
    "a.txt": "A",
    "folder/b.txt": null,
    folder: "now a file",
    "x/y z.txt": "n",
  });
  writeFiles(cwd, { "mine.txt": "edited" });

  expect(await apply()).toHaveLength(4);
  expect(["a.txt", "folder", "x/y z.txt", "mine.txt"].map((path) => read(cwd, path))).toEqual([
    "A",
    "now a file",
    "n",
    "edited",
  ]);
  expect(runGit(cwd, "diff", "--cached")).toBe("");
  expect(await apply()).toEqual([]);
});

it.each([
  { what: "an ignored file of the same name", before: { ".env": "mine" }, path: ".env" },
  { what: "an edit from before the run", before: { "a.txt": "mine" }, path: "a.txt" },
  { what: "an edit from after it", after: { "a.txt": "mine" }, path: "a.txt" },
  { what: "a new untracked file", after: { "new.txt": "mine" }, path: "new.txt" },
  { what: "ignored files in a folder of the same name", before: { "cache/.env": "mine" }, path: "cache" },
])("applies nothing rather than overwrite $what", async ({ before = {}, after = {}, path }) => {
  const cwd = repositoryWith({ ".gitignore": ".env\n", "a.txt": "a" });
  writeFiles(cwd, before);
  const { apply } = await runMaking(cwd, { ".gitignore": "", [path]: "theirs", "harmless.txt": "h" });
  writeFiles(cwd, after);

  await expect(apply()).rejects.toThrow(`  ${path}: `);
  expect(read(cwd, Object.keys({ ...before, ...after })[0])).toBe("mine");
  expect(existsSync(join(cwd, "harmless.txt"))).toBe(false);
});

it("does not write through a link that has appeared in the tree", async () => {
  const [cwd, outside] = [repositoryWith({ a: "" }), folderWith()];
  const { apply } = await runMaking(cwd, { "src/x": "x" });
  symlinkSync(outside, join(cwd, "src"));

  await expect(apply()).rejects.toThrow("src is not a folder");
  expect(existsSync(join(outside, "x"))).toBe(false);
});

it("finds a name beside a branch that is called like the prefix", async () => {
  const cwd = repositoryWith({ a: "" });
  runGit(cwd, "branch", "trust");
  expect(await (await runMaking(cwd, { b: "" })).deliver()).toBe("trust-work");
});

it("moves the branch of the run's earlier delivery, unless the user has checked it out", async () => {
  const cwd = repositoryWith({ a: "" });
  const earlier = () => ({ branch: "trust/work", commit: runGit(cwd, "rev-parse", "trust/work") });
  await (await runMaking(cwd, { b: "1" })).deliver();

  expect(await (await runMaking(cwd, { b: "2" })).deliver(earlier())).toBe("trust/work");
  expect(runGit(cwd, "show", "trust/work:b")).toBe("2");

  runGit(cwd, "switch", "trust/work");
  expect(await (await runMaking(cwd, { b: "3" })).deliver(earlier())).toBe("trust/work-2");
});
