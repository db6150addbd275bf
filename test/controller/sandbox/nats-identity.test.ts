import { connect } from "@nats-io/transport-node";
import { GenericContainer, type StartedTestContainer, Wait } from "testcontainers";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { Channel } from "../../../src/controller/sandbox/channel.ts";
import { hubRecipe } from "../../../src/controller/sandbox/docker/recipes.ts";
import {
  type NatsIdentity,
  natsIdentity,
  sandboxJwt,
} from "../../../src/controller/sandbox/nats-identity.ts";
import { decodeFrame, encodeFrame } from "../../../src/protocol/frame.ts";

let identity: NatsIdentity;
let server: StartedTestContainer;

beforeAll(async () => {
  identity = await natsIdentity();
  server = await new GenericContainer(hubRecipe().name)
    .withEntrypoint(["nats-server", "--config", "/nats.conf"])
    .withCopyContentToContainer([{ content: identity.serverConfig, target: "/nats.conf" }])
    .withExposedPorts(4222)
    .withWaitStrategy(Wait.forLogMessage(/Server is ready/))
    .start();
});
afterAll(() => server.stop());

async function join(jwt?: string) {
  const servers = `${server.getHost()}:${server.getMappedPort(4222)}`;
  const connection = await connect({
    servers,
    reconnect: false,
    authenticator: jwt ? () => ({ jwt }) : undefined,
  });
  onTestFinished(() => connection.close());
  return connection;
}

it("admits nobody without credentials, or after they expire", async () => {
  await expect(join()).rejects.toThrow(/authorization/i);
  await expect(join(await sandboxJwt(identity, "a", -5))).rejects.toThrow(/authorization/i);
});

it("lets a sandbox use its own subjects and no others", async () => {
  const [controller, runner] = [
    await join(identity.controllerJwt),
    await join(await sandboxJwt(identity, "a", 60)),
  ];
  const heard = { controller: [], runner: [] };
  const noting = (list) => ({ callback: (error, message) => void (error || list.push(message.subject)) });
  const subjects = ["sandbox.a.in", "sandbox.a.out", "sandbox.b.in", "sandbox.b.out", "egress.a"];

  for (const subject of [...subjects, ">", "sandbox.*.in"]) runner.subscribe(subject, noting(heard.runner));
  await runner.flush();
  for (const subject of subjects) controller.publish(subject);
  controller.subscribe(">", noting(heard.controller));
  await controller.flush();
  for (const subject of subjects) runner.publish(subject);
  await runner.flush();
  await controller.flush();

  expect(heard).toEqual({ runner: ["sandbox.a.in"], controller: ["sandbox.a.out"] });
});

it.each([
  ["bytes that are no frame", () => [Buffer.from("junk")]],
  [
    "an answer of the wrong shape",
    (id) => [encodeFrame({ type: "answer", id, answer: { outcome: "fine" } })],
  ],
  ["an answer to nothing", (id) => [encodeFrame({ type: "answer", id: id + 1, answer: {} })]],
  [
    "more output than was consumed",
    (id) => Array(40).fill(encodeFrame({ type: "output", id, stream: "stdout" }, Buffer.alloc(500_000))),
  ],
])("drops a runner that sends %s", async (_name, frames) => {
  const [controller, runner] = [
    await join(identity.controllerJwt),
    await join(await sandboxJwt(identity, "a", 60)),
  ];
  runner.subscribe("sandbox.a.in", {
    callback: (_error, { data }) => {
      for (const frame of frames(decodeFrame(data).header.id)) runner.publish("sandbox.a.out", frame);
    },
  });
  await runner.flush();

  const channel = new Channel(controller, "a");
  const request = { command: ["true"], folder: ".", env: {}, timeoutMs: 1000 };
  await expect(channel.ask("exec", request, { onOutput: () => new Promise(() => {}) })).rejects.toMatchObject(
    { loss: "protocol" },
  );
  expect(channel.isOpen).toBe(false);
});
