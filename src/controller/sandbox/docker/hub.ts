import { setTimeout as sleep } from "node:timers/promises";
import { connect, type NatsConnection } from "@nats-io/transport-node";
import type Docker from "dockerode";
import { digest } from "../../../host/digest.ts";
import { InfrastructureError, messageOf } from "../../../host/errors.ts";
import { withLock } from "../../../host/lock.ts";
import { natsPort, places } from "../../../protocol/layout.ts";
import type { NatsIdentity } from "../nats-identity.ts";
import { hostAlias } from "../network.ts";
import { type Engine, labels, unlessMissing } from "./engine.ts";
import type { Images } from "./images.ts";
import { hubRecipe } from "./recipes.ts";
import { removeContainer, sweep } from "./sweep.ts";

export interface Hub {
  id: string;
  connection: NatsConnection;
}

interface HubParts {
  engine: Engine;
  images: Images;
  identity: NatsIdentity;
  idleSeconds: number;
  owner: string;
}

const startMs = 30_000;
const port = `${natsPort}/tcp`;

/** Each user, and each version of the runner, has a hub of its own. */
export function hubName({ userKey }: NatsIdentity): string {
  return `trust-hub-${digest([hubRecipe().name, userKey]).slice(0, 12)}`;
}

/** Connects to the user's hub for this version of trust, and starts it if it is not running. */
export async function connectToHub(parts: HubParts): Promise<Hub> {
  const name = hubName(parts.identity);
  const reach = (): Promise<Hub | undefined> => reachRunning(parts, name).catch(() => undefined);

  return (
    (await reach()) ??
    withLock(name, async () => {
      const running = await reach();
      if (running) return running;

      const image = await parts.images.ensure(hubRecipe());
      // Whatever has the name is on its way out, or was left by a start that was killed.
      await removeContainer(parts.engine, name);
      await (await create(parts, name, image)).start();

      const [hub] = await Promise.all([untilReachable(parts, name), sweep(parts.engine)]);
      return hub;
    })
  );
}

async function reachRunning({ engine, identity }: HubParts, name: string): Promise<Hub> {
  const container = await unlessMissing(engine.docker.getContainer(name).inspect());
  const published = container?.State.Running ? container.NetworkSettings.Ports[port]?.[0] : undefined;
  if (!container || !published) throw new Error("it is not running");

  const connection = await connect({
    servers: `127.0.0.1:${published.HostPort}`,
    authenticator: () => ({ jwt: identity.controllerJwt }),
    // Its sandboxes end with the hub, so there is nothing to reconnect to.
    reconnect: false,
    timeout: 10_000,
  });
  return { id: container.Id, connection };
}

async function untilReachable(parts: HubParts, name: string): Promise<Hub> {
  const deadline = performance.now() + startMs;

  for (;;) {
    try {
      return await reachRunning(parts, name);
    } catch (cause) {
      if (performance.now() < deadline) {
        await sleep(25);
        continue;
      }
      const remedy = "Check that the engine can publish a port on 127.0.0.1. `trust doctor` tests it.";
      throw new InfrastructureError(`The hub did not start: ${messageOf(cause)}`, remedy, { cause });
    }
  }
}

function create(parts: HubParts, name: string, image: string): Promise<Docker.Container> {
  const { engine, identity, idleSeconds, owner } = parts;
  const own = { [labels.managed]: "true", [labels.role]: "hub" };
  // The engine fills this nameless volume from the image, and removes it with the last container that uses it.
  const options = { Labels: own, NoCopy: false, DriverConfig: { Name: "local", Options: {} } };
  const runtime = { Type: "volume", Source: "", Target: places.runtime, VolumeOptions: options } as const;

  return engine.docker.createContainer({
    name,
    Image: image,
    Labels: { ...own, [labels.owner]: owner },
    Env: [
      `TRUST_NATS_CONFIG=${identity.serverConfig}`,
      `TRUST_NATS_JWT=${identity.hubJwt}`,
      `TRUST_IDLE_SECONDS=${idleSeconds}`,
    ],
    ExposedPorts: { [port]: {} },
    HostConfig: {
      AutoRemove: true,
      PortBindings: { [port]: [{ HostIp: "127.0.0.1", HostPort: "" }] },
      Mounts: [runtime],
      ExtraHosts: engine.isPodman ? [] : [`${hostAlias}:host-gateway`],
      ReadonlyRootfs: true,
      Tmpfs: { "/tmp": "mode=1777" },
      CapDrop: ["ALL"],
      SecurityOpt: ["no-new-privileges"],
      Memory: 2 ** 30,
      PidsLimit: 256,
      LogConfig: { Type: "json-file", Config: { "max-size": "1m" } },
    },
  });
}
