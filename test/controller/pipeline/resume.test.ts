import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { expect, it, onTestFinished } from "vitest";
import { startTrust } from "../../support/cli.ts";
import { runGit } from "../../support/folders.ts";
import { javascript, playOf } from "../../support/sample-projects.ts";
import { bash, calling, roleOf, stage, writing } from "../../support/scripted-model.ts";
import { seededRandom } from "../../support/seeded.ts";

const { source, right, wrong, skeleton, test, tests } = javascript;

// A call that ran twice would show in the notes.
const noting = (word: string) =>
  calling(bash(`echo ${word} >>notes.txt`), { name: "read", input: { path: "notes.txt" } });
const play = playOf(javascript, {
  scaffolder: [noting("a"), writing({ [source]: skeleton }), noting("b")],
  tester: [writing({ [test]: tests }), calling(bash("vitest run"))],
  implementer: [
    noting("c"),
    calling({ name: "install", input: { packages: ["ms@2.1.3"] } }),
    writing({ [source]: wrong }),
    noting("d"),
  ],
  repairer: [noting("e"), writing({ [source]: right }), noting("f")],
});

const turnOf = (request) =>
  `${roleOf(request)} ${request.messages.filter(({ role }) => role === "assistant").length}`;

function checkpointsIn(cwd: string) {
  const database = new Database(join(process.env.TRUST_HOME, "trust.db"), { readonly: true });
  onTestFinished(() => void database.close());

  const query = database
    .prepare("SELECT key FROM checkpoints JOIN runs ON id = run WHERE project = ?")
    .pluck();
  return () => query.all(cwd) as string[];
}

it("reaches the same tree after kill -9 at 20 seeded points, and asks nothing that was answered", {
  timeout: 600_000,
}, async () => {
  const unbroken = await stage(play);
  expect((await unbroken.run("develop", "Build a timer")).status).toBe(0);
  const steps = checkpointsIn(unbroken.cwd)().length;

  const { cwd, fake, run, json, heard } = await stage(play);
  const checkpoints = checkpointsIn(cwd);
  const replies = () => checkpoints().filter((key) => /^all\/\w+\/\d+\/\d+$/.test(key)).length;
  const random = seededRandom(20);
  const order = unbroken.fake.requests.map(turnOf);

  for (let kill = 0; kill < 20; kill += 1) {
    const [asked, answered] = [fake.requests.length, kill === 0 ? 0 : replies()];
    const { child, result } = startTrust(kill === 0 ? ["develop", "Build a timer"] : ["resume"], {
      cwd,
      env: fake.env,
    });

    // The points are spread over the whole run, and fall at a seeded moment after a checkpoint.
    const point = 1 + Math.floor(((kill + random()) * (steps - 2)) / 20);
    let hasStarted = false;
    child.stderr.on("data", (text) => {
      hasStarted ||= text.includes("▸");
    });
    await expect
      .poll(() => hasStarted && checkpoints().length >= point, { timeout: 120_000, interval: 2 })
      .toBe(true);
    await sleep(random() ** 3 * 200);
    child.kill("SIGKILL");

    expect((await result).status).toBeNull();
    const questions = fake.requests.slice(asked).map(turnOf);
    expect(questions).toEqual(order.slice(answered, answered + questions.length));
  }

  expect((await json("runs")).result.runs).toMatchObject([{ status: "interrupted" }]);
  const [asked, answered] = [fake.requests.length, replies()];
  expect((await run("resume")).status).toBe(0);

  expect(fake.requests.slice(asked).map(turnOf)).toEqual(order.slice(answered));
  expect(fake.rejections).toEqual([]);
  expect(runGit(cwd, "log", "--format=%T %s")).toBe(runGit(unbroken.cwd, "log", "--format=%T %s"));
  expect(runGit(cwd, "show", "HEAD:notes.txt")).toBe("a\nb\nc\nd\ne\nf");
  expect(runGit(cwd, "status", "--porcelain")).toBe("");
  expect([...heard("scaffolder"), ...heard("implementer"), ...heard("repairer")].join()).toContain(
    "background processes",
  );
});

it.each(["google", "ollama"] as const)(
  "exits 130 on Ctrl+C, has one owner at a time, and resumes through %s",
  async (provider) => {
    const implementer = [writing({ [source]: right }), calling(bash("sleep 6"))];
    const { cwd, fake, run, json, tasks } = await stage(playOf(javascript, { implementer }), { provider });
    const { child, result } = startTrust(["develop", "Build a timer", "--json"], { cwd, env: fake.env });
    await expect.poll(() => fake.requests.map(turnOf), { timeout: 120_000 }).toContain("implementer 1");

    expect(await run("resume")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("another process"),
    });
    child.kill("SIGINT");
    const { status, stdout } = await result;
    expect([status, JSON.parse(stdout).status]).toEqual([130, "interrupted"]);

    expect((await json("resume")).result).toMatchObject({ run: JSON.parse(stdout).run, status: "succeeded" });
    expect(tasks("implementer")).toHaveLength(1);
    expect(fake.rejections).toEqual([]);
    expect((await run("resume")).status).toBe(1);
  },
);
