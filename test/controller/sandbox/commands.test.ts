import { expect, it } from "vitest";
import { startTrust, trust } from "../../support/cli.ts";
import { folderWith } from "../../support/folders.ts";
import { controllerIn } from "../../support/homes.ts";

async function sandboxWith(limits = {}) {
  const controller = await controllerIn(folderWith({ "a.txt": "a" }));
  Object.assign(controller.settings.sandbox.limits, limits);
  return controller.lease();
}

it("returns when the shell exits, and leaves its background children running", async () => {
  const sandbox = await sandboxWith();

  expect(await sandbox.shell("sleep 999 & echo started")).toEqual({
    outcome: "exited",
    status: 0,
    output: "started\n",
  });
  expect(await sandbox.shell("(while :; do echo noise; done) & echo started")).toMatchObject({ status: 0 });
  expect(await sandbox.shell("yes & echo streamed", [], { onOutput: () => {} })).toMatchObject({ status: 0 });
  expect((await sandbox.shell("pgrep -x sleep && pgrep -x yes")).status).toBe(0);
});

it("gives a command that reads standard input the end of it", async () => {
  const sandbox = await sandboxWith();
  expect(await sandbox.shell("cat; read line || echo end")).toMatchObject({
    outcome: "exited",
    output: "end\n",
  });
});

it("kills the whole tree on a timeout, even a child in a session of its own", async () => {
  const sandbox = await sandboxWith();
  const result = await sandbox.shell("trap '' TERM; env -i setsid sleep 998 & sleep 999", [], {
    timeoutSeconds: 1,
  });

  expect(result.outcome).toBe("timeout");
  expect(await sandbox.shell("pgrep -x sleep")).toMatchObject({ status: 1, output: "" });
});

it("holds a command that forks without end to the process limit, and works afterwards", async () => {
  const sandbox = await sandboxWith({ processes: 64 });
  const forks =
    "import os, time\nn = 0\ntry:\n  while n < 500:\n    n += 1\n    os.fork() or time.sleep(99)\nexcept OSError: print(n, flush=True); time.sleep(99)";

  const result = await sandbox.exec(["python3", "-c", forks], { timeoutSeconds: 3 });
  expect(result.outcome).toBe("timeout");
  expect(Number(result.output)).toBeGreaterThan(10);
  expect(Number(result.output)).toBeLessThan(64);
  expect((await sandbox.shell("echo alive")).output).toBe("alive\n");
});

it("keeps the head and the tail of gigabytes, within a small memory limit", async () => {
  const sandbox = await sandboxWith({ memory: 256 * 2 ** 20 });
  const { outcome, output } = await sandbox.shell("echo first; head -c 2G /dev/zero; echo last");

  expect(outcome).toBe("exited");
  expect(output).toMatch(/^first\n.*bytes cut.*last\n$/s);
  expect(output.length).toBeLessThan(9_000);
});

it("streams every byte to a slow reader, and stops at the output limit", async () => {
  const sandbox = await sandboxWith({ output: 20 * 2 ** 20 });
  let bytes = 0;
  const onOutput = async (_stream, chunk) => {
    bytes += chunk.length;
    await new Promise((resolve) => setTimeout(resolve, 5));
  };

  await sandbox.shell("head -c 10000000 /dev/urandom", [], { onOutput });
  expect(bytes).toBe(10_000_000);
  await expect(sandbox.exec(["yes"], { onOutput })).rejects.toMatchObject({
    message: expect.stringContaining("20 MB"),
    remedy: expect.stringContaining("sandbox.limits.output"),
  });
});

it("names an out-of-memory kill, and tells it from an ordinary kill", async () => {
  const sandbox = await sandboxWith({ memory: 200 * 2 ** 20 });

  expect((await sandbox.exec(["python3", "-c", "x = b'x' * 2**30"])).outcome).toBe("out_of_memory");
  await sandbox.shell("tail /dev/zero || true");
  expect(await sandbox.shell("kill -9 $$")).toMatchObject({ outcome: "exited", status: 137 });
});

it("survives an agent that stops its server by name", async () => {
  const sandbox = await sandboxWith();
  await sandbox.shell("pkill -9 node || true");
  expect((await sandbox.shell("echo alive")).output).toBe("alive\n");
});

it("exec streams both outputs apart, takes the current folder, and exits as its command does", async () => {
  const cwd = folderWith({ ".trust/config.yaml": "", "sub/a.txt": "hello" });
  const script = "cat a.txt; echo oops >&2; rm a.txt; exit 7";

  for (const _again of [1, 2]) {
    expect(await trust(["exec", "--", "sh", "-c", script], { cwd: `${cwd}/sub` })).toEqual({
      status: 7,
      stdout: "hello",
      stderr: "oops\n",
    });
  }
});

it("exec exits 124 on a timeout and 127 for a missing program, and leaves flags after -- alone", async () => {
  const cwd = folderWith();

  expect((await trust(["exec", "--timeout", "1", "--", "sleep", "99"], { cwd })).status).toBe(124);
  expect(await trust(["exec", "--", "nonesuch"], { cwd })).toMatchObject({
    status: 127,
    stderr: "nonesuch: command not found\n",
  });
  expect((await trust(["exec", "--", "echo", "--json", "--help", "-p", "", "007"], { cwd })).stdout).toBe(
    "--json --help -p  007\n",
  );

  const { stdout } = await trust(["--json", "exec", "--", "echo", "hi"], { cwd });
  expect(JSON.parse(stdout)).toEqual({ outcome: "exited", status: 0, output: "hi\n" });
});

it("exec gives --timeout to the command alone, refuses a bad one, and reports a failed set-up", async () => {
  const cwd = folderWith({
    ".trust/config.yaml": "sandbox:\n  setup: ['exit 9', 'sleep 2; echo built >made']\n",
  });

  expect(await trust(["exec", "--timeout", "1", "--", "cat", "made"], { cwd })).toMatchObject({
    stdout: "built\n",
    stderr: expect.stringContaining("$ exit 9\n[exit status 9]"),
  });
  expect((await trust(["exec", "--timeout", "soon", "--", "true"], { cwd })).status).toBe(2);
});

it("exec is no success when its reader goes away before the command ends", async () => {
  const { child, result } = startTrust(["exec", "--", "yes"], { cwd: folderWith() });
  child.stdout.once("data", () => child.stdout.destroy());
  expect((await result).status).toBe(141);
});
