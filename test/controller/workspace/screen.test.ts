import { posix } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { collectChanges } from "../../../src/controller/workspace/change-set.ts";
import { screen } from "../../../src/controller/workspace/screen.ts";
import { folderWith } from "../../support/folders.ts";
import { controllerIn } from "../../support/homes.ts";

const file = (path: string, size = 1) => ({ kind: "file", path, size, executable: false }) as const;
const link = (path: string, target: string) => ({ kind: "link", path, target }) as const;
const deleted = (path: string) => ({ kind: "deleted", path }) as const;

const base = new Map([
  ["src/a.js", { mode: "100644", id: "1" }],
  ["test/locked.js", { mode: "100644", id: "2" }],
  ["outward", { mode: "120000", id: "3" }],
]);
const rules = {
  alsoProtected: ["my-hooks"],
  allowProtected: [],
  maxBytes: 100,
  ownership: (path: string) => (path.startsWith("test/") ? "locked" : undefined),
  edits: {},
};
const refusedOf = (changes, more = {}) =>
  screen(changes, { ...rules, base, ...more }).refused.map(({ path }) => path);

it.each([
  ...["../x", "a/../../x", "/etc/x", "a//b", "./a", "", "a\\..\\b", "a\nb", "a\u001b[2J"],
  ...[
    ".git/config",
    ".GIT/hooks/x",
    "sub/.git",
    ".git./x",
    ".git /x",
    "GIT~1/x",
    ".g\u200cit/x",
    ".git::$INDEX_ALLOCATION/x",
  ],
  ...[
    ".vscode/tasks.json",
    ".VSCode/tasks.json",
    "app/.envrc",
    ".mcp.json",
    ".claude/settings.json",
    ".husky/pre-commit",
  ],
  ...[
    ".trust/config.yaml",
    ".github/workflows/ci.yml",
    ".gitattributes",
    "my-hooks/pre-push",
    "outward/x",
    "test/new.js",
  ],
])("refuses a file at %j", (path) => {
  expect(refusedOf([file(path), file("src/fine.js")])).toEqual([path]);
});

it.each([
  "src/.gitignore",
  "src/git/x",
  ".github/ISSUE_TEMPLATE.md",
  "目录/a b.txt",
  "a..b",
  "app/[id]/page.tsx",
])("accepts %j", (path) => {
  expect(refusedOf([file(path)])).toEqual([]);
});

it.each(["/etc", "../..", "../../x", "a/../../../x", "../.git/hooks", "../outward/passwd", "../OUTWARD"])(
  "refuses a link to %s",
  (target) => {
    expect(refusedOf([link("src/link", target), link("src/fine", "../test/locked.js")])).toEqual([
      "src/link",
    ]);
  },
);

it("refuses a link to /etc and the write through it, in either order or case", () => {
  expect(refusedOf([link("etc", "/etc"), file("etc/passwd")])).toEqual(["etc", "etc/passwd"]);
  expect(refusedOf([file("ALIAS/a.js"), link("alias", "src")])).toEqual(["ALIAS/a.js"]);
});

it("lets a folder become a file only if its files may go", () => {
  expect(refusedOf([deleted("src/a.js"), file("src")])).toEqual([]);
  expect(refusedOf([deleted("test/locked.js"), file("test")])).toEqual(["test/locked.js", "test"]);
  expect(refusedOf([file("test")])).toEqual(["test"]);
});

it("caps the size, and opens only the protected paths that the user names", () => {
  expect(refusedOf([file("a", 60), file("b", 60), file("c", 40)])).toEqual(["b"]);
  expect(
    refusedOf([file(".vscode/settings.json"), file(".vscode/tasks.json")], {
      allowProtected: [".vscode/settings.json"],
    }),
  ).toEqual([".vscode/tasks.json"]);
});

it("accepts no path or link that leaves the project, whatever is sent", () => {
  const path = fc
    .array(fc.constantFrom("a", "b", "..", ".", "", ".git", "outward"), { minLength: 1, maxLength: 4 })
    .map((parts) => parts.join("/"));
  const change = fc.oneof(
    path.map((name) => file(name)),
    fc.tuple(path, path).map(([name, target]) => link(name, target)),
  );

  const staysInside = (changes) => {
    for (const accepted of screen(changes, { ...rules, base }).accepted) {
      const reached =
        accepted.kind === "link"
          ? posix.resolve("/root", posix.dirname(accepted.path), accepted.target)
          : posix.resolve("/root", accepted.path);
      expect(reached).toMatch(/^\/root\/(?!outward\/)(?!(.*\/)?\.git(\/|$))/);
    }
  };
  fc.assert(fc.property(fc.array(change), staysInside), { seed: 3, numRuns: 1_000 });
});

it("applies to what a shell really changed, names each path, and undoes it in the sandbox", async () => {
  const controller = await controllerIn(
    folderWith({ "src/a.txt": "a", "src/gone.txt": "g", "test/locked.txt": "locked" }),
  );
  const sandbox = await controller.lease();
  await sandbox.shell(`mkdir -p .GIT/hooks .vscode; touch .GIT/hooks/x .vscode/tasks.json; ln -s /etc etc; ln -s a.txt src/link
    echo b >src/a.txt; chmod +x src/a.txt; rm -r src/gone.txt test; ln -s src test; head -c 101 /dev/zero >big; git init -q nested; rm -rf .git`);

  const { snapshot, changed, refused } = await collectChanges(sandbox, controller.store, rules);
  expect(changed.sort()).toEqual(["src/a.txt", "src/gone.txt", "src/link"]);
  expect(refused.map(({ path }) => path).sort()).toEqual([
    ".GIT/hooks/x",
    ".vscode/tasks.json",
    "big",
    "etc",
    "nested",
    "test",
    "test/locked.txt",
  ]);

  const entries = await controller.store.entries(snapshot);
  expect([...entries].map(([path, { mode }]) => `${mode} ${path}`)).toEqual([
    "100755 src/a.txt",
    "120000 src/link",
    "100644 test/locked.txt",
  ]);
  expect((await sandbox.shell("cat test/locked.txt src/link")).output).toBe("lockedb\n");
  expect(await sandbox.changes()).toEqual([]);
});
