import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { describe, expect, it, vi } from "vitest";
import { installGitHooks, removeGitHooks } from "../../src/graph/setup/git-hooks.ts";
import { install, uninstall } from "../../src/graph/setup/install.ts";
import { findProject, projectFolder } from "../../src/host/project.ts";
import { trust } from "../support/cli.ts";
import { folderWith, repositoryWith, runGit, writeFiles } from "../support/folders.ts";
import { shop } from "./projects.ts";

const read = (root: string, path: string) => readFileSync(join(root, path), "utf8");
const server = { command: "trust", args: ["serve", "--mcp"] };

describe("install", () => {
  it("sets up Claude Code, Codex and AGENTS.md once, and uninstall leaves nothing", async () => {
    const cwd = folderWith();
    expect((await trust(["install"], { cwd })).stdout.match(/created/g)).toHaveLength(4);

    expect(JSON.parse(read(cwd, ".mcp.json"))).toEqual({ mcpServers: { trust: server } });
    expect(parseToml(read(cwd, ".codex/config.toml"))).toEqual({ mcp_servers: { trust: server } });
    expect(JSON.parse(read(cwd, ".claude/settings.json")).permissions.allow).toContain(
      "mcp__trust__trust_explain",
    );
    expect(read(cwd, "AGENTS.md")).toContain("trust_impact");
    expect(install(findProject(cwd)).map(({ action }) => action)).toEqual(Array(4).fill("unchanged"));

    await trust(["uninstall"], { cwd });
    expect(readdirSync(cwd)).toEqual([]);
  });

  const own = {
    ".mcp.json": '{\n\t// mine\n\t"mcpServers": {\n\t\t"db": {"command": "café"}, // kept\n\t}\n}\n',
    ".claude/settings.json":
      '{"permissions": {"allow": ["Bash(ls)"]}, "hooks": {"SessionStart": [{"hooks": []}]}}',
    ".codex/config.toml": '# mine\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db"\n',
    "AGENTS.md": "# Rules\n\nLeave `<!-- trust:start -->` alone.\n\nBe brief, up to `<!-- trust:end -->`.",
  };

  it.each([
    ["as typed", (text: string) => text],
    ["with CRLF and a byte order mark", (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ])("keeps the user's files %s, and uninstall restores them byte for byte", (_, save) => {
    const files = Object.fromEntries(Object.entries(own).map(([path, text]) => [path, save(text)]));
    const project = findProject(folderWith(files));

    install(project);
    const servers = read(project.root, ".mcp.json");
    expect(parseJson(servers.replace("\ufeff", "")).mcpServers).toEqual({
      db: { command: "café" },
      trust: server,
    });
    expect(servers).toContain('{"command": "café"}');
    expect(/[^\r]\n/.test(servers)).toBe(!servers.includes("\r"));

    uninstall(project);
    for (const [path, text] of Object.entries(files)) expect(read(project.root, path)).toBe(text);
  });

  it("leaves alone a server that the user has named trust", () => {
    const files = {
      ".mcp.json": '{"mcpServers": {"trust": {"command": "/opt/trust"}}}',
      ".codex/config.toml": "[mcp_servers.trust]\n",
    };
    const project = findProject(folderWith(files));

    for (const edit of [install, uninstall]) {
      edit(project);
      for (const [path, text] of Object.entries(files)) expect(read(project.root, path)).toBe(text);
    }
  });

  it("keeps settings that were added to its block in Codex's file", () => {
    const path = ".codex/config.toml";
    const project = findProject(folderWith());
    install(project);
    const installed = read(project.root, path);
    const adding = (lines: string) => {
      const text = installed.replace("# trust:end", `${lines}\n# trust:end`);
      writeFiles(project.root, { [path]: text });
      return text;
    };

    const withServer = adding('[mcp_servers.db]\ncommand = "db"');
    install(project);
    expect(() => uninstall(project)).toThrow("other settings stand between");
    expect(read(project.root, path)).toBe(withServer);

    const withTimeout = adding("startup_timeout_sec = 60");
    install(project);
    uninstall(project);
    expect(read(project.root, path)).toBe(withTimeout);
  });

  it.each([
    [".git/config", "a link leads into .git"],
    ["missing.md", "a link leads to nothing"],
  ])("does not write through a link to %s", (target, message) => {
    const root = repositoryWith({});
    symlinkSync(target, join(root, "AGENTS.md"));

    expect(() => install(findProject(root))).toThrow(message);
  });

  it.each([
    [".claude/settings.json", "{\n  oops", /settings\.json.*line 2/],
    [".claude/settings.json", '{"permissions": {"allow": "all"}}', /permissions\.allow is not an array/],
    [".codex/config.toml", "\nmodel = ", /config\.toml.*line 2/],
    ["AGENTS.md", "<!-- trust:start -->\nmine", /no "<!-- trust:end -->"/],
  ])("changes nothing when %s cannot be understood", (path, text, message) => {
    const root = folderWith({ [path]: text });

    expect(() => install(findProject(root))).toThrow(message);
    expect(existsSync(join(root, ".mcp.json"))).toBe(false);
  });

  it("does not write through a link that leads out of the project", () => {
    const [root, outside] = [folderWith(), folderWith()];
    symlinkSync(outside, join(root, ".claude"));

    expect(() => install(findProject(root))).toThrow("a link leads out of the project");
    expect(readdirSync(outside)).toEqual([]);
  });
});

describe("git hooks", () => {
  it("sync after a commit, beside the user's own hook, and can be taken out again", async () => {
    const root = repositoryWith(shop);
    const project = findProject(root);
    const own = "#!/bin/sh\n\ntouch own-ran\nexit 0\n";
    writeFiles(root, { ".git/hooks/post-commit": own });
    chmodSync(join(root, ".git/hooks/post-commit"), 0o755);

    expect((await installGitHooks(project)).map(({ action }) => action)).toEqual([
      "updated",
      "created",
      "created",
      "created",
    ]);
    expect((await installGitHooks(project)).map(({ action }) => action)).toEqual(Array(4).fill("unchanged"));

    runGit(root, "commit", "--allow-empty", "--message=Next");
    expect(existsSync(join(root, "own-ran"))).toBe(true);
    await vi.waitUntil(() => existsSync(join(projectFolder(project), "graph.db")), { timeout: 60_000 });
    expect((await trust(["sync"], { cwd: root })).stdout).toContain("up to date");

    await removeGitHooks(project);
    expect(read(root, ".git/hooks/post-commit")).toBe(own);
    expect(existsSync(join(root, ".git/hooks/post-merge"))).toBe(false);
  });

  it("are not added to a script in another language, or to a folder that another tool manages", async () => {
    const root = repositoryWith({});
    writeFiles(root, { ".git/hooks/post-commit": "#!/usr/bin/env python3\n" });
    chmodSync(join(root, ".git/hooks/post-commit"), 0o755);
    expect((await installGitHooks(findProject(root)))[0]).toMatchObject({
      action: "skipped",
      reason: expect.stringContaining("shell"),
    });

    runGit(root, "config", "core.hooksPath", ".husky");
    expect((await installGitHooks(findProject(root)))[1]).toMatchObject({
      action: "skipped",
      path: ".husky/post-merge",
    });
    expect(existsSync(join(root, ".husky"))).toBe(false);

    await removeGitHooks(findProject(root));
    expect(existsSync(join(root, ".git/hooks/post-merge"))).toBe(false);
  });

  it("are neither added nor removed through a link that leads out of .git", async () => {
    const shared = "#!/bin/sh\n# trust:start\ntrust sync\n# trust:end\n";
    const [root, outside] = [repositoryWith({}), folderWith({ "post-commit": shared })];
    rmSync(join(root, ".git/hooks"), { recursive: true, force: true });
    symlinkSync(outside, join(root, ".git/hooks"));

    await installGitHooks(findProject(root));
    await removeGitHooks(findProject(root));
    expect(readdirSync(outside)).toEqual(["post-commit"]);
    expect(read(outside, "post-commit")).toBe(shared);
  });

  it("name a hook whose block has lost its end", async () => {
    const root = repositoryWith({});
    writeFiles(root, { ".git/hooks/post-commit": "#!/bin/sh\n# trust:start\n" });

    await expect(removeGitHooks(findProject(root))).rejects.toThrow(/Cannot edit .*post-commit/);
  });
});
