// Times the sandbox beside the engine's own ways of running a command. Paths of real projects may be given.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { findEngine } from "../../src/controller/sandbox/docker/engine.ts";
import { baseRecipe } from "../../src/controller/sandbox/docker/recipes.ts";
import { captureWorkingTree, openSandboxes, openWorkplace } from "../../src/controller/workplace.ts";
import { packageRoot } from "../../src/host/package-root.ts";
import { projectOf, projectWithFile } from "./projects.js";
import { race, report } from "./timing.js";

const scratch = mkdtempSync(join(tmpdir(), "trust-bench-"));
process.env.TRUST_HOME = join(scratch, "home");
mkdirSync(process.env.TRUST_HOME);
writeFileSync(join(process.env.TRUST_HOME, "config.yaml"), "sandbox: { idle: 2m }\n");

const image = baseRecipe().name;
const dockerRun = () => promisify(execFile)("docker", ["run", "--rm", image, "true"]);
const quiet = { notice() {}, detail() {} };

/** Runs `trust exec` as a process of its own, reads all its output, and returns its peak memory in MB. */
async function trustExec(cwd, command, nodeOptions = []) {
  const child = spawn(
    process.execPath,
    [...nodeOptions, join(packageRoot, "bin/run.js"), "exec", "--", ...command],
    { cwd },
  );
  child.stdout.resume();

  const [errors, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
  if (status !== 0) throw new Error(errors);
  return Number(/peak (\d+)/.exec(errors)?.[1]) / 1024;
}

async function commandInLeasedSandbox() {
  const workplace = await openWorkplace(quiet, projectOf(scratch, 10));
  const sandboxes = await openSandboxes(workplace, false);
  const sandbox = await sandboxes.lease(await captureWorkingTree(workplace));

  const { docker } = await findEngine();
  const container = await docker.createContainer({ Image: image, Cmd: ["sleep", "600"] });
  await container.start();

  const command = ["sh", "-c", "true"];
  const engineExec = async () => {
    const exec = await container.exec({ Cmd: command, AttachStdout: true, AttachStderr: true });
    await text(await exec.start({}));
    await exec.inspect();
  };
  report(
    "a command in a leased sandbox",
    await race(200, [() => sandbox.exec(command), engineExec], () => sleep(20)),
    "the exec API",
  );

  await Promise.all([container.remove({ force: true }), sandboxes.close()]);
}

async function editToCleanSandbox() {
  const root = projectOf(scratch, 5_000);
  const workplace = await openWorkplace(quiet, root);
  const sandboxes = await openSandboxes(workplace, true);
  let sandbox;

  const editAndLease = async () => {
    appendFileSync(join(root, "part0/folder7/file350.txt"), "edit\n");
    sandbox = await sandboxes.lease(await captureWorkingTree(workplace));
  };
  const settle = async () => {
    if (sandbox) sandboxes.release(sandbox);
    await sandboxes.settled();
  };
  report(
    "an edit in 5,000 files to a clean sandbox",
    await race(15, [editAndLease, dockerRun], settle),
    "docker run",
  );

  await sandboxes.close();
}

async function wholeProcess(name, root) {
  // The race's own first round is the project's second use, which caches its files.
  await trustExec(root, ["true"]);
  report(
    `trust exec -- true, ${name}`,
    await race(21, [() => trustExec(root, ["true"]), dockerRun], () => sleep(200)),
    "docker run",
  );
}

async function growth(name, sizes, make, command) {
  const peak = [
    "--import=data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))",
  ];

  for (const size of sizes) {
    const root = make(size);
    const started = performance.now();
    const megabytes = await trustExec(root, command(size), peak);
    console.log(
      `${size} ${name}, first run: ${((performance.now() - started) / 1000).toFixed(1)} s, ${megabytes.toFixed(0)} MB`,
    );
  }
}

const small = (files = 10) => projectOf(scratch, files);
const parts = {
  command: commandInLeasedSandbox,
  edit: editToCleanSandbox,
  async process() {
    for (const files of [50, 5_000]) await wholeProcess(`${files} files`, small(files));
    for (const path of process.argv.slice(2)) await wholeProcess(basename(path), path);
  },
  async growth() {
    await trustExec(small(), ["true"]);
    await growth("files", [5_000, 50_000], small, () => ["true"]);
    await growth(
      "MB in one file",
      [20, 200],
      (size) => projectWithFile(scratch, size),
      () => ["true"],
    );
    await growth(
      "MB of output",
      [100, 1_000],
      () => small(),
      (size) => ["head", `--bytes=${size}M`, "/dev/zero"],
    );
  },
};

try {
  for (const name of process.env.PARTS?.split(",") ?? Object.keys(parts)) await parts[name]();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
