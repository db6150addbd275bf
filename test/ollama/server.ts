import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const setup = join(import.meta.dirname, "../../scripts/setup-ollama");

/** Starts the real Ollama on a free loopback port, after installing it if need be. */
export async function startOllama() {
  const cache = (await promisify(execFile)(setup)).stdout.trim();
  const host = `127.0.0.1:${await freePort()}`;
  const env = { HOME: cache, OLLAMA_HOST: host, OLLAMA_MODELS: join(cache, "models"), OLLAMA_NO_CLOUD: "1" };
  const server = spawn(join(cache, "program/bin/ollama"), ["serve"], {
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const ended = once(server, "exit");

  let log = "";
  server.stderr.on("data", (data) => {
    log += data;
  });

  while (!(await fetch(`http://${host}`).catch(() => undefined))) {
    if (await Promise.race([ended, sleep(100)])) throw new Error(`Ollama did not start:\n${log}`);
  }

  const stop = async () => {
    server.kill();
    await ended;
  };
  return { host, stop };
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");

  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
