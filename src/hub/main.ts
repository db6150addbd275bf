import { spawn } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@nats-io/transport-node";
import { bridge } from "../protocol/bridge.ts";
import { natsPort, places, subjects } from "../protocol/layout.ts";
import { startProxy } from "./proxy.ts";

const monitor = "127.0.0.1:8222";
const host = "127.0.0.1";

/** The hub: nats-server, the egress proxy, and the sockets by which sandboxes reach both. */
async function main(): Promise<void> {
  const { TRUST_NATS_CONFIG: config = "", TRUST_NATS_JWT: jwt = "", TRUST_IDLE_SECONDS: idle } = process.env;

  for (const socket of [places.natsSocket, places.proxySocket]) rmSync(socket, { force: true });
  await bridge({ path: places.natsSocket }, { host, port: natsPort });

  const bus = connect({
    servers: `${host}:${natsPort}`,
    authenticator: () => ({ jwt }),
    inboxPrefix: subjects.hubInbox,
    waitOnFirstConnect: true,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 50,
  });
  await bridge({ path: places.proxySocket }, { host, port: await startProxy(bus) });

  // NATS starts last, so a controller that can connect finds everything else ready.
  writeFileSync("/tmp/nats.conf", `port: ${natsPort}\nhttp: "${monitor}"\n${config}`);
  spawn("nats-server", ["--config", "/tmp/nats.conf"], { stdio: "inherit" }).once("exit", () =>
    process.exit(1),
  );

  await untilIdle(Number(idle) * 1000);
  process.exit(0);
}

/** Returns once the hub's own connection has been the only one for that long. */
async function untilIdle(idleMs: number): Promise<void> {
  let lastUse = performance.now();
  let everConnected = 0;

  while (performance.now() - lastUse < idleMs) {
    await sleep(Math.min(idleMs / 2, 5_000));

    const response = await fetch(`http://${monitor}/varz`);
    const server = (await response.json()) as { connections: number; total_connections: number };
    if (server.connections > 1 || server.total_connections > everConnected) lastUse = performance.now();
    everConnected = server.total_connections;
  }
}

void main();
