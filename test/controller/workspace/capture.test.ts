import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { trust } from "../../support/cli.ts";
import { folderWith, repositoryWith, runGit, writeFiles } from "../../support/folders.ts";
import { controllerIn, ownHome } from "../../support/homes.ts";

// Prints every file's name, kind and bytes in a form that is the same on any system.
const survey = `import hashlib, os
for folder, folders, files in os.walk(b"."):
    folders[:] = sorted(name for name in folders if name != b".git")
    for name in sorted(files + [name for name in folders if os.path.islink(os.path.join(folder, name))]):
        path = os.path.join(folder, name)
        if name == b".git": continue
        if os.path.islink(path): print(path, "->", os.readlink(path))
        else: print(path, bool(os.stat(path).st_mode & 0o100), hashlib.sha1(open(path, "rb").read()).hexdigest())`;

async function expectSameInSandbox(cwd: string, someName: string) {
  const { stdout, stderr } = await trust(["exec", "--", "python3", "-c", survey], { cwd });
  expect(stdout, stderr).toBe(execFileSync("python3", ["-c", survey], { cwd, encoding: "utf8" }));
  expect(stdout).toContain(someName);
}

it("shows the sandbox the user's own bytes, whatever the names, modes and attributes", async () => {
  const cwd = repositoryWith({
    ".gitattributes": "*.txt text=auto eol=crlf ident\n",
    "a folder/with space.txt": "one\r\n$Id$\n",
    "目录/é\"q'\n*.md": "名",
    "-dash": "",
    "binary.bin": Buffer.from([0, 255, 13, 10, 0]),
    "large.bin": Buffer.alloc(6_000_000, "0123456789abcdef!"),
    "run.sh": "#!/bin/sh\n",
    "deleted.txt": "gone",
    "was-a-folder/x": "x",
  });
  runGit(
    cwd,
    "-c",
    "protocol.file.allow=always",
    "submodule",
    "add",
    repositoryWith({ "inner.txt": "i" }),
    "vendor/sub",
  );
  chmodSync(join(cwd, "run.sh"), 0o755);
  symlinkSync("run.sh", join(cwd, "link"));
  symlinkSync("/etc/passwd", join(cwd, "outward"));
  await expectSameInSandbox(cwd, "vendor/sub/inner.txt");

  rmSync(join(cwd, "deleted.txt"));
  rmSync(join(cwd, "was-a-folder"), { recursive: true });
  symlinkSync("a folder", join(cwd, "was-a-folder"));
  writeFiles(cwd, { "vendor/sub/untracked.txt": "u", "nested/file": "n", "run.sh": "#!/bin/xx\n" });
  runGit(join(cwd, "nested"), "init");
  await expectSameInSandbox(cwd, "nested/file");
});

it("works in a worktree, before the first commit, and without git", async () => {
  const worktree = join(folderWith(), "tree");
  runGit(repositoryWith({ "in-worktree": "w" }), "worktree", "add", worktree);
  await expectSameInSandbox(worktree, "in-worktree");

  const unborn = folderWith({ "not-committed": "n" });
  runGit(unborn, "init");
  await expectSameInSandbox(unborn, "not-committed");

  const plain = await controllerIn(
    folderWith({ ".gitignore": ".env\n", ".env": "", a: "", "node_modules/x/i.js": "" }),
  );
  expect(await plain.paths()).toEqual([".gitignore", "a"]);
});

it("gives the sandbox a clean one-commit repository with the nearest tag", async () => {
  const cwd = repositoryWith({ "a.txt": "a" });
  runGit(cwd, "tag", "v1.2.3");
  runGit(cwd, "commit", "--allow-empty", "--message=Later");
  writeFiles(cwd, { "a.txt": "edited" });

  const script = "git describe --dirty; git status --porcelain; git rev-list --count HEAD";
  expect((await trust(["exec", "--", "sh", "-c", script], { cwd })).stdout).toBe("v1.2.3\n1\n");
});

it("runs no hook, filter or monitor of the repository on the host, and leaves its index alone", async () => {
  const marker = join(folderWith(), "ran");
  const script = `#!/bin/sh\ntouch ${marker}\ncat\n`;
  const cwd = repositoryWith({
    ".gitattributes": "* filter=spy diff=spy\n",
    "a.txt": "a",
    "hooks/post-index-change": script,
    spy: script,
  });
  for (const file of ["spy", "hooks/post-index-change"]) chmodSync(join(cwd, file), 0o755);
  for (const key of ["filter.spy.clean", "filter.spy.smudge", "diff.spy.command", "core.fsmonitor"])
    runGit(cwd, "config", key, "./spy");
  runGit(cwd, "config", "core.hooksPath", "hooks");
  writeFiles(cwd, { "a.txt": "b" });
  const index = readFileSync(join(cwd, ".git/index"));

  expect((await trust(["exec", "--", "cat", "a.txt"], { cwd })).stdout).toBe("b");
  expect(existsSync(marker)).toBe(false);
  expect(readFileSync(join(cwd, ".git/index"))).toEqual(index);

  runGit(cwd, "add", "a.txt");
  expect(existsSync(marker)).toBe(true);
});

it("keeps an ignored file out when an edit empties or removes .gitignore, staged or not", async () => {
  const cwd = repositoryWith({ ".gitignore": ".env\n", "sub/.gitignore": "keys/\n" });
  writeFiles(cwd, { ".env": "s", "sub/keys/a": "s", "new.txt": "n", ".gitignore": "" });
  rmSync(join(cwd, "sub/.gitignore"));
  const { paths } = await controllerIn(cwd);

  expect(await paths()).toEqual([".gitignore", "new.txt"]);
  runGit(cwd, "add", "--all");
  expect(await paths()).toEqual([".gitignore", "new.txt"]);
});

it("drops a file from the next snapshot once it is ignored", async () => {
  const cwd = repositoryWith({ a: "" });
  writeFiles(cwd, { ".env": "s" });
  const { paths } = await controllerIn(cwd);
  expect(await paths()).toContain(".env");

  writeFiles(cwd, { ".git/info/exclude": ".env\n" });
  expect(await paths()).toEqual(["a"]);
});

it("leaves TRUST_HOME out when it lies inside the project", async () => {
  const cwd = repositoryWith({ a: "" });
  ownHome();
  mkdirSync(join(cwd, "state"));
  vi.stubEnv("TRUST_HOME", join(cwd, "state"));

  expect(await (await controllerIn(cwd)).paths()).toEqual(["a"]);
});

it.each([
  ["files", { files: 2 }, 1],
  ["file_size", { file_size: "1MB" }, 2 ** 21],
  ["project_size", { project_size: "10GB", file_size: "1TB" }, 2 ** 34],
])("refuses a project past sandbox.limits.%s without reading it", async (key, limits, bytes) => {
  ownHome({ limits });
  const cwd = folderWith({ a: "", b: "", sparse: "" });
  truncateSync(join(cwd, "sparse"), bytes);

  const { status, stderr } = await trust(["exec", "--", "true"], { cwd });
  expect(status).toBe(2);
  expect(stderr).toContain(`sandbox.limits.${key}.`);
});

it("sends a sandbox only what changed", async () => {
  const cwd = folderWith({ "large.bin": Buffer.alloc(3_000_000, 1), "a/small.txt": "1" });
  const { store, capture } = await controllerIn(cwd);
  const first = await capture();
  writeFiles(cwd, { "a/small.txt": "2" });

  let bytes = 0;
  for await (const piece of store.pack(await capture(), first)) bytes += piece.length;
  expect(bytes).toBeGreaterThan(50);
  expect(bytes).toBeLessThan(1_000);
});

it("applies the project's ignore rules to a nested repository's untracked files", async () => {
  const cwd = repositoryWith({ ".gitignore": ".env\n" });
  writeFiles(cwd, { "service/.env": "s", "service/a": "" });
  runGit(join(cwd, "service"), "init");

  expect(await (await controllerIn(cwd)).paths()).toEqual([".gitignore", "service/a"]);
});

it("never takes the home folder for the project, even when it is a repository", async () => {
  const HOME = repositoryWith({ ".ssh/key": "secret", "project/a": "" });
  const list = (cwd: string) => trust(["exec", "--", "ls", "-A"], { cwd, env: { HOME } });

  expect((await list(join(HOME, "project"))).stdout).toBe(".git\na\n");
  expect((await list(HOME)).status).toBe(2);
});
