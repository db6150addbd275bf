import { createHash } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { homedir } from "node:os";
import { join } from "node:path";
import Docker from "dockerode";
import { DiskFullError, meansDiskFull } from "../../../host/disk.ts";
import { codeOf, InfrastructureError, messageOf, TrustError, UsageError } from "../../../host/errors.ts";
import { readStateFile } from "../../../host/state-file.ts";
import { SandboxLostError } from "../faults.ts";

export const labels = {
  managed: "trust.managed",
  role: "trust.role",
  owner: "trust.owner",
  hub: "trust.hub",
  parent: "trust.parent",
} as const;

export interface Engine {
  docker: Docker;
  address: string;
  isPodman: boolean;
}

export class EngineError extends InfrastructureError {
  override readonly name = "EngineError";
}

interface Candidate {
  address: string;
  source: string;
}

const reasons: Record<string, string> = {
  ENOENT: "there is no such socket",
  ECONNREFUSED: "nothing is listening",
  EACCES: "permission denied",
  ABORT_ERR: "no answer in 10 s",
};

/** The engine that the `docker` command would use, else the first of the usual sockets that answers. */
export async function findEngine(): Promise<Engine> {
  const tried: string[] = [];

  for (const { address, source } of candidates()) {
    try {
      return await reach(address);
    } catch (error) {
      if (error instanceof TrustError) throw error;
      tried.push(`  ${address} (${source}): ${reasons[codeOf(error) ?? ""] ?? messageOf(error)}`);
    }
  }

  const remedy = tried.some((line) => line.endsWith("permission denied"))
    ? "Add yourself to the docker group (`sudo usermod -aG docker $USER`) and log in again, or use rootless Docker."
    : "Start Docker or Podman, or point DOCKER_HOST or `docker context use` at an engine that is running.";
  throw new EngineError(`No container engine answers. Tried:\n${tried.join("\n")}`, remedy);
}

export async function reach(address: string): Promise<Engine> {
  const docker = clientFor(address);
  const headers = await new Promise<IncomingMessage["headers"]>((resolve, reject) => {
    const request = { path: "/_ping", method: "GET", isStream: true, statusCodes: { 200: true } };
    docker.modem.dial({ ...request, abortSignal: AbortSignal.timeout(10_000) }, (error, response) => {
      if (error) reject(error);
      else resolve((response as IncomingMessage).resume().headers);
    });
  });
  return { docker, address, isPodman: /libpod/i.test(String(headers.server)) };
}

/** The HTTP status of an engine's refusal. */
export function statusOf(error: unknown): number | undefined {
  return (error as { statusCode?: number }).statusCode;
}

/** The answer to a look-up, or undefined when the engine has no such thing. */
export async function unlessMissing<T>(lookup: Promise<T>): Promise<T | undefined> {
  try {
    return await lookup;
  } catch (error) {
    if (statusOf(error) === 404) return undefined;
    throw error;
  }
}

/** Names whatever a call to the engine threw. */
export function engineFault(cause: unknown): unknown {
  if (cause instanceof TrustError) return cause;

  const message = (cause as { json?: { message?: string } }).json?.message ?? messageOf(cause);
  if (meansDiskFull(message)) return new DiskFullError();
  if (
    /^(ECONNREFUSED|ECONNRESET|ENOENT|EPIPE)$/.test(codeOf(cause) ?? "") &&
    !(cause as { path?: string }).path
  ) {
    return new SandboxLostError("engine_stopped");
  }
  if (statusOf(cause) === undefined) return cause;
  if (
    /runtime/i.test(message) &&
    /unknown|invalid|not found/i.test(message) &&
    !/OCI runtime/.test(message)
  ) {
    return new UsageError(
      `The engine refused sandbox.runtime: ${message}`,
      "Register that runtime with the engine.",
    );
  }
  return new EngineError(`The container engine refused: ${message}`, "`trust doctor` checks the engine.", {
    cause,
  });
}

function clientFor(address: string): Docker {
  if (address.startsWith("unix://"))
    return new Docker({ socketPath: address.slice("unix://".length), host: undefined });

  const url = URL.parse(address.includes("://") ? address : `tcp://${address}`);
  if (url?.protocol === "tcp:" && /^(localhost|127\.[\d.]+)$/.test(url.hostname)) {
    return new Docker({ host: url.hostname, port: url.port || 2375 });
  }
  throw new UsageError(
    `The engine at ${address} is not on this machine, and trust reaches its hub on the engine's loopback.`,
    "Use a local engine, or run trust on the engine's machine.",
  );
}

function candidates(): Candidate[] {
  const { DOCKER_HOST, XDG_RUNTIME_DIR } = process.env;
  if (DOCKER_HOST) return [{ address: DOCKER_HOST, source: "DOCKER_HOST" }];

  const context = currentContext();
  if (context) return [context];

  const inHome = [".docker/run/docker.sock", ".colima/default/docker.sock", ".rd/docker.sock"];
  const rootless = XDG_RUNTIME_DIR
    ? ["docker.sock", "podman/podman.sock"].map((name) => join(XDG_RUNTIME_DIR, name))
    : [];
  const sockets = [
    "/var/run/docker.sock",
    ...rootless,
    ...inHome.map((name) => join(homedir(), name)),
    "/run/podman/podman.sock",
  ];
  return sockets.map((socket) => ({ address: `unix://${socket}`, source: "a usual place" }));
}

function currentContext(): Candidate | undefined {
  const folder = process.env.DOCKER_CONFIG ?? join(homedir(), ".docker");
  const name =
    process.env.DOCKER_CONTEXT ||
    readStateFile<{ currentContext?: string }>(join(folder, "config.json"))?.currentContext;
  if (!name || name === "default") return undefined;

  const id = createHash("sha256").update(name).digest("hex");
  const meta = readStateFile<{ Endpoints?: { docker?: { Host?: string } } }>(
    join(folder, "contexts/meta", id, "meta.json"),
  );
  const address = meta?.Endpoints?.docker?.Host;
  if (address) return { address, source: `the Docker context ${name}` };
  throw new UsageError(`The Docker context ${name} does not exist.`, "Choose one from `docker context ls`.");
}
