import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { settingsSchema } from "../../../src/controller/config/settings.ts";
import { climb, foot } from "../../../src/controller/pipeline/ladder.ts";
import { folderWith, runGit, writeFiles } from "../../support/folders.ts";
import { javascript, playOf } from "../../support/sample-projects.ts";
import { bash, calling, stage, writing } from "../../support/scripted-model.ts";

const { source, right, wrong } = javascript;

function rungs(failureAt: (count: number) => string) {
  const taken = [];
  for (let ladder = foot; taken.at(-1) !== "stop"; ) {
    const step = climb(ladder, failureAt(taken.length), settingsSchema.parse({}).pipeline);
    ladder = step.ladder;
    taken.push(step.rung);
  }
  return taken.join(" ");
}

const cycles = (repairs: number) => `${Array(4).fill("repair ".repeat(repairs)).join("rewrite ")}stop`;

it("repairs five times and rewrites three times, and moves up early on the third same failure", () => {
  expect(rungs(String)).toBe(cycles(5));
  expect(rungs(() => "same")).toBe(cycles(2));
});

it("rewrites from the skeleton when repairs change nothing, and then succeeds", async () => {
  const implementer = (task: string) => [writing({ [source]: task.includes("thrown away") ? right : wrong })];
  const repairer = [calling(bash(`echo // looked >>${source}`))];
  const { json, tasks } = await stage(playOf(javascript, { implementer, repairer }));

  expect((await json("develop", "Build a timer")).status).toBe(0);
  expect(tasks("repairer")).toHaveLength(2);
  expect(tasks("implementer")[1]).toMatch(/not implemented.*takes nothing as zero/s);
});

it("exits 1, says why, and keeps the best attempt on the branch when repairs make things worse", async () => {
  const cwd = folderWith({
    ".trust/config.yaml":
      "pipeline:\n  max_repairs: 2\n  max_rewrites: 0\ngit_strategy:\n  branch_prefix: bot/\n",
  });
  const play = playOf(javascript, {
    implementer: [writing({ [source]: wrong })],
    repairer: [writing({ [source]: "export const = ;" })],
  });
  const { run, tasks } = await stage(play, { cwd });

  const { status, stdout, stderr } = await run("develop", "Build a timer");
  expect(status).toBe(1);
  expect(stdout).toMatch(/failed.*AC-2: takes nothing as zero.*1 of 2 passed.*bot\/timer/s);
  expect(stderr).toContain(`${source}:1: `);
  expect(tasks("repairer")[1]).toContain(wrong);
  expect(`${runGit(cwd, "show", `bot/timer:${source}`)}\n`).toBe(wrong);
  expect(runGit(cwd, "log", "-1", "--format=%s", "bot/timer")).toBe("chore: keep the best attempt at timer");
  expect(existsSync(join(cwd, source))).toBe(false);
});

it("stops at the limits on tokens, jumps and time, and goes on when each is raised", async () => {
  const cwd = folderWith({ ".trust/config.yaml": "pipeline:\n  max_jumps: 0\n" });
  const repairer = [calling(bash("sleep 8")), writing({ [source]: right })];
  const { json, fake } = await stage(
    playOf(javascript, { implementer: [writing({ [source]: wrong })], repairer }),
    { cwd },
  );
  const stopsAt = (limit: string) => ({
    status: 1,
    result: { status: "failed", reason: expect.stringContaining(limit) },
  });

  const atTokens = await json("develop", "Build a timer", "--max-tokens", "1");
  expect(atTokens).toMatchObject(stopsAt("1 token"));
  expect(atTokens.result.files).toContain("package.json");
  expect(fake.requests).toHaveLength(1);

  const atJumps = await json("resume", "--max-tokens", "9999999");
  expect(atJumps).toMatchObject(stopsAt("0 jumps"));
  expect(`${runGit(cwd, "show", `${atJumps.result.branch}:${source}`)}\n`).toBe(wrong);

  writeFiles(cwd, { ".trust/config.yaml": "" });
  const seconds = atJumps.result.seconds + 3;
  expect(await json("resume", "--max-time", String(seconds))).toMatchObject(stopsAt(`limit of ${seconds} s`));
  expect(await json("resume", "--max-time", "1h")).toMatchObject({
    status: 0,
    result: { branch: "trust/timer", checkedOut: true },
  });
});

it("fails with the reason when no plan is accepted", async () => {
  const planner = Array(9).fill(
    calling({ name: "submit_plan", input: { ...javascript.plan, test_command: "true" } }),
  );
  const { cwd, json, heard } = await stage({ planner });

  expect(await json("develop", "Build a timer")).toMatchObject({
    status: 1,
    result: { reason: expect.stringContaining("No plan") },
  });
  expect(heard("planner")[0]).toContain("test_command");
  expect(existsSync(join(cwd, ".git"))).toBe(false);
});

it("asks again on resume when the task did not fit the model's window", async () => {
  const planner = [{ fault: "too_long" }];
  const { run } = await stage({ planner });
  expect(await run("plan", "Build a timer")).toMatchObject({
    status: 2,
    stdout: expect.stringContaining("does not fit"),
  });

  planner[0] = calling({ name: "submit_plan", input: javascript.plan });
  expect((await run("resume")).status).toBe(0);
});
