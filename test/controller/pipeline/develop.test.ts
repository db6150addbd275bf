import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { runGit } from "../../support/folders.ts";
import { javascript, playOf, python, typescript } from "../../support/sample-projects.ts";
import { stage, writing } from "../../support/scripted-model.ts";

it.each([
  {
    language: "TypeScript",
    sample: typescript,
    provider: "claude",
    manifest: "package.json",
    dependency: '"ms"',
  },
  {
    language: "Python",
    sample: python,
    provider: "google",
    manifest: "pyproject.toml",
    dependency: "pytimeparse2",
  },
  {
    language: "JavaScript",
    sample: javascript,
    provider: "ollama",
    manifest: "package.json",
    dependency: '"vitest"',
  },
])("builds, repairs and checks out a $language project through $provider", async (row) => {
  const { sample, provider, manifest, dependency } = row;
  const play = playOf(sample, { implementer: [writing({ [sample.source]: sample.wrong })] });
  const { cwd, json, run, tasks, fake } = await stage(play, { provider });

  const { status, result, stderr } = await json("develop", "Build a timer");
  expect(status, stderr).toBe(0);
  expect(result).toMatchObject({
    status: "succeeded",
    branch: "trust/timer",
    tests: { passed: 2, total: 2 },
  });
  expect(result.tokens.inputTokens).toBeGreaterThan(0);
  expect(fake.rejections).toEqual([]);
  expect(tasks("repairer")).toEqual([expect.stringMatching(/\[test\].*takes.nothing.as.zero[\s\S]*-1/)]);

  expect(runGit(cwd, "branch", "--show-current")).toBe("trust/timer");
  expect(runGit(cwd, "status", "--porcelain")).toBe("");
  expect(runGit(cwd, "log", "--reverse", "--format=%s").split("\n")).toEqual([
    "docs: specify timer",
    "build: set up tools and dependencies",
    "chore: add the interfaces of timer",
    "test: cover the acceptance criteria of SPEC-001",
    "feat: timer",
  ]);
  expect(readFileSync(join(cwd, sample.source), "utf8")).toBe(sample.right);
  expect(readFileSync(join(cwd, manifest), "utf8")).toContain(dependency);
  expect(readFileSync(join(cwd, ".trust/specs/SPEC-001/spec.md"), "utf8")).toContain(
    "- AC-2: If the duration",
  );

  const again = await run("exec", "--", ...(sample === python ? ["pytest"] : ["npm", "test"]));
  expect(again.stdout).toContain("2 passed");
});
