import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { connect, createServer } from "node:net";
import { dirname, join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { findEngine } from "../../../src/controller/sandbox/docker/engine.ts";
import { trust } from "../../support/cli.ts";
import { dockerLines } from "../../support/docker.ts";
import { folderWith } from "../../support/folders.ts";
import { containersOf, controllerIn, ownHome } from "../../support/homes.ts";

/** A socket in front of the real engine, which a test can take away and bring back. */
async function engineInFront() {
  const target = (await findEngine()).address.replace("unix://", "");
  const path = join(folderWith(), "engine.sock");
  const open = new Set();
  const front = { address: `unix://${path}`, refusal: undefined, start, stop };

  const server = createServer((near) => {
    const far = connect(target);
    open.add(near.on("error", () => {}).on("close", () => far.destroy()));
    far.on("error", () => near.destroy()).pipe(near);
    near.on("data", (chunk) => {
      const isRefused = front.refusal && String(chunk).includes("POST /containers/create");
      if (isRefused)
        near.end(
          `HTTP/1.1 500 Error\r\nConnection: close\r\n\r\n${JSON.stringify({ message: front.refusal })}`,
        );
      else far.write(chunk);
    });
  });
  function start() {
    return once(server.listen(path), "listening");
  }
  function stop() {
    server.close();
    for (const socket of open) socket.destroy();
  }

  await start();
  onTestFinished(stop);
  return front;
}

/** Runs work in a sandbox, brings about a fault during the first try, and returns what the user was told. */
async function surviving(fault: () => unknown) {
  const controller = await controllerIn(folderWith({ "a.txt": "intact" }));
  let tries = 0;

  const { output } = await (await controller.sandboxes()).use(await controller.capture(), async (sandbox) => {
    if (++tries > 1) return sandbox.exec(["cat", "a.txt"]);

    const command = sandbox.exec(["sleep", "99"]);
    command.catch(() => {});
    await fault();
    return command;
  });
  expect(output).toBe("intact");
  return controller.notices[0];
}

it("names a killed sandbox, and tries again", async () => {
  const { hub } = ownHome();
  expect(await surviving(() => dockerLines("kill", ...containersOf(hub())))).toMatch(
    /^The sandbox was killed/,
  );
});

it("names a hub that stopped, starts another, and leaves no volume of the old one", async () => {
  const { hub } = ownHome();
  let volume = "";

  const notice = await surviving(() => {
    [volume] = dockerLines("inspect", "--format={{(index .Mounts 0).Name}}", hub());
    dockerLines("kill", hub());
  });
  expect(notice).toMatch(/^The hub stopped/);
  await expect.poll(() => dockerLines("volume", "ls", "--quiet"), { timeout: 20_000 }).not.toContain(volume);
});

it("names an engine that restarted, and waits for it", async () => {
  const { hub } = ownHome();
  const engine = await engineInFront();
  const real = { ...process.env };
  vi.stubEnv("DOCKER_HOST", engine.address);

  const notice = await surviving(() => {
    engine.stop();
    vi.stubEnv("DOCKER_HOST", real.DOCKER_HOST);
    dockerLines("kill", hub());
    setTimeout(engine.start, 2_000);
  });
  expect(notice).toMatch(/^The container engine stopped/);
});

it("outlasts an engine that refuses work while it shuts down", async () => {
  const { hub } = ownHome();
  const engine = await engineInFront();
  const real = { ...process.env };
  vi.stubEnv("DOCKER_HOST", engine.address);

  const notice = await surviving(() => {
    engine.refusal = "database not open";
    vi.stubEnv("DOCKER_HOST", real.DOCKER_HOST);
    dockerLines("kill", hub());
    setTimeout(() => Object.assign(engine, { refusal: undefined }), 3_000);
  });
  expect(notice).toMatch(/^The hub stopped/);
});

it("names a runner that was killed for memory, and does not try again", async () => {
  ownHome({ limits: { memory: "128MB" } });
  const controller = await controllerIn(folderWith());
  const work = vi.fn((sandbox) =>
    sandbox.shell("echo 1000 >/proc/$PPID/oom_score_adj; python3 -c \"x = b'x' * 2**30\""),
  );

  await expect((await controller.sandboxes()).use(await controller.capture(), work)).rejects.toMatchObject({
    loss: "out_of_memory",
    remedy: expect.stringContaining("sandbox.limits.memory"),
  });
  expect(work).toHaveBeenCalledTimes(1);
});

it("gives up on a runner that code has frozen", async () => {
  const sandbox = await (await controllerIn(folderWith())).lease();
  await expect(sandbox.shell("kill -STOP $PPID", [], { timeoutSeconds: 0.1 })).rejects.toMatchObject({
    loss: "unresponsive",
  });
});

it("names a full disk, in the engine and in a sandbox", async () => {
  const controller = await controllerIn(folderWith());
  controller.settings.sandbox.limits.memory = 256 * 2 ** 20;
  const sandbox = await controller.lease();
  await sandbox.shell("cat /dev/zero >/tmp/filler");
  await expect(sandbox.write("/tmp/more", "x".repeat(99_999))).rejects.toMatchObject({
    name: "DiskFullError",
  });

  const engine = await engineInFront();
  engine.refusal = "mkdir /var/lib/docker/overlay2/1-init: no space left on device";
  const { status, stderr } = await trust(["exec", "--", "true"], {
    cwd: folderWith(),
    env: { DOCKER_HOST: engine.address },
  });
  expect(status).toBe(3);
  expect(stderr).toMatch(/disk is full.*trust prune/s);
});

it("says what it tried and what to do when the engine is stopped", async () => {
  const engine = await engineInFront();
  engine.stop();
  const options = { cwd: folderWith(), env: { DOCKER_HOST: engine.address } };

  const { status, stderr } = await trust(["exec", "--", "true"], options);
  expect(status).toBe(3);
  expect(stderr).toContain(`${engine.address} (DOCKER_HOST): there is no such socket`);
  expect(stderr).toContain("Start Docker");

  const doctor = await trust(["doctor", "--json"], options);
  expect(doctor.status).toBe(1);
  expect(JSON.parse(doctor.stdout).checks).toContainEqual(
    expect.objectContaining({
      name: "engine",
      status: "failed",
      remedy: expect.stringContaining("Start Docker"),
    }),
  );
});

it("finds an engine behind a Docker context, and does not quietly take another", async () => {
  const engine = await engineInFront();
  const meta = `contexts/meta/${createHash("sha256").update("desk").digest("hex")}/meta.json`;
  const DOCKER_CONFIG = folderWith({
    "config.json": '{ "currentContext": "desk" }',
    [meta]: JSON.stringify({ Endpoints: { docker: { Host: engine.address } } }),
  });
  const exec = () =>
    trust(["exec", "--", "echo", "found"], { cwd: folderWith(), env: { DOCKER_CONFIG, DOCKER_HOST: "" } });

  expect((await exec()).stdout).toBe("found\n");
  engine.stop();
  expect((await exec()).stderr).toContain("(the Docker context desk)");
});

it("says how to get permission to the engine", async () => {
  const engine = await engineInFront();
  const socket = engine.address.replace("unix://", "");
  const cwd = folderWith();
  chmodSync(socket, 0o000);
  for (const folder of [dirname(socket), cwd]) chmodSync(folder, 0o777);

  // Root may open any socket, so it gives that up once trust is loaded.
  const asNobody = `data:text/javascript,import net from "node:net";
    const open = net.Socket.prototype.connect;
    net.Socket.prototype.connect = function (...args) { process.getuid() || process.setuid(65534); return open.apply(this, args); };`;
  const env = { DOCKER_HOST: engine.address, NODE_OPTIONS: `--import=${encodeURI(asNobody)}` };

  const { status, stderr } = await trust(["exec", "--", "true"], { cwd, env });
  expect(status).toBe(3);
  expect(stderr).toMatch(/permission denied.*usermod -aG docker/s);
});
