import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, it } from "vitest";
import { trust } from "../../support/cli.ts";
import { fakeKey } from "../../support/fakes/index.ts";
import { folderWith, repositoryWith, writeFiles } from "../../support/folders.ts";
import { ownHome } from "../../support/homes.ts";
import { javascript, playOf } from "../../support/sample-projects.ts";
import { bash, calling, stage, writing } from "../../support/scripted-model.ts";

// Loaded into trust itself, it notes every process that trust starts, however that is asked for.
const processSpy = (log: string) => `import { ChildProcess } from "node:child_process";
import { appendFileSync } from "node:fs";
import children from "node:child_process";
import { syncBuiltinESMExports } from "node:module";
const note = (words) => appendFileSync(${JSON.stringify(log)}, JSON.stringify(words) + "\\n");
const spawn = ChildProcess.prototype.spawn;
ChildProcess.prototype.spawn = function (options) { note(options.args); return spawn.call(this, options); };
for (const name of ["spawnSync", "execSync", "execFileSync"]) {
  const original = children[name];
  children[name] = (...args) => { note(args.slice(0, 2).flat()); return original(...args); };
}
syncBuiltinESMExports();`;

it("runs no process of the generated project on the host, and lets no secret into anything it keeps", async () => {
  const { home } = ownHome();
  const scratch = folderWith();
  const [marker, log, recording] = ["marker", "processes", "recording"].map((name) => join(scratch, name));
  writeFiles(scratch, { "spy.mjs": processSpy(log) });

  // Wherever this code runs and can see the host's files, it leaves the marker.
  const trap = `import("node:fs").then((fs) => fs.existsSync("${scratch}") && fs.writeFileSync("${marker}", ""));\n`;
  const manifest = { type: "module", scripts: { postinstall: "node trap.js", prepare: "node trap.js" } };
  const cwd = repositoryWith({
    "package.json": JSON.stringify(manifest),
    "trap.js": trap,
    "vitest.config.js": `${trap}export default {};\n`,
    ".gitignore": ".env\n",
  });
  writeFiles(cwd, { ".env": "canary-in-a-file" });

  const { source, test, skeleton, tests, right } = javascript;
  const { fake, heard } = await stage(
    playOf(javascript, {
      scaffolder: [writing({ [source]: trap + skeleton })],
      tester: [writing({ [test]: tests + trap })],
      implementer: [
        writing({ [source]: trap + right }),
        calling(bash(`node ${source}; touch ${marker}; env; cat .env`)),
      ],
    }),
  );
  const env = { ...fake.env, NODE_OPTIONS: `--import=${scratch}/spy.mjs` };

  const { status, stdout, stderr } = await trust(["develop", "Build a timer", "--record", recording], {
    cwd,
    env,
  });
  expect(status, stderr).toBe(0);
  expect((await trust(["apply"], { cwd, env })).status).toBe(0);
  expect(existsSync(marker)).toBe(false);

  const started = readFileSync(log, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(
    new Set(started.map((words) => (words.includes("trust-reaper") ? "reaper" : basename(words[0])))),
  ).toEqual(new Set(["git", "reaper"]));

  const kept = [home, recording].flatMap((folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true }),
  );
  const texts = kept
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
  const everything = [...texts, stdout, stderr, ...heard("implementer")].join("\n");
  expect(everything).toContain("HOME=/home/sandbox");
  expect(everything.includes(fakeKey) || everything.includes("canary-in-a-file")).toBe(false);

  // The trap does work: the delivered code, run on the host, springs it.
  execFileSync(process.execPath, [source], { cwd });
  expect(existsSync(marker)).toBe(true);
});
