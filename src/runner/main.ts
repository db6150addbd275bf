import { connect } from "@nats-io/transport-node";
import { bridge } from "../protocol/bridge.ts";
import { decodeFrame, encodeFrame } from "../protocol/frame.ts";
import { places, silenceMs, subjects, unreachableStatus } from "../protocol/layout.ts";
import type { FromRunner, ToRunner } from "../protocol/messages.ts";
import { Commands } from "./commands.ts";
import { readChunk, writeChunk } from "./files.ts";
import { isListening } from "./ports.ts";
import { Workspace } from "./workspace.ts";

type Request = Extract<ToRunner, { request: object }>;

async function main(): Promise<void> {
  const { TRUST_SANDBOX: sandbox = "", TRUST_NATS_JWT: jwt = "", ...imageEnv } = process.env;
  // The runner is the child of the container's init. Anywhere else, its clean-up would end a user's processes.
  if (!sandbox || process.ppid !== 1) throw new Error("The runner runs only in a sandbox.");

  // An agent that stops its server with `pkill node` must not hit the runner.
  process.title = "trust-runner";

  const silence = setTimeout(() => process.exit(0), silenceMs);
  const workspace = new Workspace();
  const commands = new Commands(imageEnv);

  const port = await bridge({ host: "127.0.0.1", port: 0 }, { path: places.natsSocket });
  const options = { servers: `127.0.0.1:${port}`, authenticator: () => ({ jwt }), reconnect: false };
  const bus = await connect(options).catch(() => process.exit(unreachableStatus));
  const send = (message: FromRunner, body?: Buffer): void => {
    bus.publish(subjects.fromRunner(sandbox), encodeFrame(message, body));
  };

  async function perform({ type, id, request }: Request, body: Buffer): Promise<[object, Buffer?]> {
    switch (type) {
      case "configure":
        commands.configure(request);
        return [workspace.ignore(request.ignore)];
      case "objects":
        return [await workspace.receive(body)];
      case "checkout":
        return [await workspace.checkout(request)];
      case "changes":
        return [await workspace.changes(request.offset)];
      case "ignoreUntracked":
        return [await workspace.ignoreUntracked()];
      case "exec":
        return commands.run(id, request, (stream, chunk) => send({ type: "output", id, stream }, chunk));
      case "read":
        return readChunk(request);
      case "write":
        return [writeChunk(request, body)];
      case "openProxy":
        return [{ port: await bridge({ host: "127.0.0.1", port: 0 }, { path: places.proxySocket }) }];
      case "probePort":
        return [{ open: await isListening(request.port) }];
    }
  }

  async function answer(request: Request, body: Buffer): Promise<void> {
    try {
      const [result, resultBody] = await perform(request, body);
      send({ type: "answer", id: request.id, answer: result }, resultBody);
    } catch (error) {
      const { code = "UNKNOWN", message } = error as NodeJS.ErrnoException;
      send({ type: "failure", id: request.id, code: String(code), message: message.slice(0, 2000) });
    }
  }

  bus.subscribe(subjects.toRunner(sandbox), {
    callback: (_error, { data }) => {
      silence.refresh();

      const { header, body } = decodeFrame(data);
      const message = header as ToRunner;
      if (message.type === "consumed") commands.consumed(message.id);
      else if (message.type !== "heartbeat") void answer(message, body);
    },
  });
  send({ type: "ready" });

  await bus.closed();
  process.exit(0);
}

void main();
