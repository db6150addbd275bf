import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import type Docker from "dockerode";
import { UsageError } from "../../../host/errors.ts";
import { HeadAndTail } from "../../../protocol/head-and-tail.ts";
import { places, sandboxUser, unreachableStatus } from "../../../protocol/layout.ts";
import type { SandboxSettings, Service } from "../../config/sandbox-settings.ts";
import { SandboxLostError } from "../faults.ts";
import { type Engine, labels } from "./engine.ts";
import { namePrefix } from "./recipes.ts";
import { removeContainer } from "./sweep.ts";

export interface Placement {
  engine: Engine;
  settings: SandboxSettings;
  hub: string;
  owner: string;
}

export function environmentName(key: string): string {
  return `${namePrefix}environment:${key}`;
}

/** A sandbox's container on a Docker engine, with its services. */
export class DockerContainer {
  isRemoved = false;
  private end: (status: number | undefined) => void = () => {};
  /** Resolves when the container ends, with its exit status if the engine gave one. */
  readonly status = new Promise<number | undefined>((resolve) => {
    this.end = resolve;
  });
  private readonly services: string[] = [];
  private readonly created = Math.floor(Date.now() / 1000);

  private constructor(
    private readonly placement: Placement,
    private readonly container: Docker.Container,
    private readonly image: string,
    private readonly variables: string[],
  ) {}

  static async create(
    placement: Placement,
    image: string,
    env: Record<string, string>,
  ): Promise<DockerContainer> {
    const { engine, settings, hub } = placement;
    const container = await engine.docker.createContainer({
      Image: image,
      Entrypoint: [`${places.runtime}/bin/init`, "--"],
      // Fewer threads and a smaller heap make the runner quicker to start, and quicker to fork.
      Cmd: [
        `${places.runtime}/bin/node`,
        "--v8-pool-size=1",
        "--max-semi-space-size=2",
        `--snapshot-blob=${places.runtime}/runner.blob`,
      ],
      Env: assignments(env),
      User: `${sandboxUser}:${sandboxUser}`,
      WorkingDir: places.workspace,
      Hostname: "sandbox",
      Healthcheck: { Test: ["NONE"] },
      Labels: ownLabels(placement, "sandbox"),
      HostConfig: {
        ...confinement(placement),
        NetworkMode: "none",
        ExtraHosts: ["sandbox:127.0.0.1"],
        VolumesFrom: [`${hub}:ro`],
        Tmpfs: { "/tmp": `exec,mode=1777,size=${Math.floor(settings.limits.memory / 2)}` },
      },
    });
    return new DockerContainer(placement, container, image, Object.keys(env));
  }

  async start(): Promise<void> {
    await this.container.start();

    const exit: Promise<{ StatusCode: number }> = this.container.wait();
    exit.then(
      ({ StatusCode }) => this.end(StatusCode),
      () => this.end(undefined),
    );
  }

  /** A runner ends with its hub. That is noticed here too, since a wait on an engine that died never returns. */
  hubClosed(hub: string): void {
    if (hub === this.placement.hub) this.end(undefined);
  }

  /** Why the container ended, given that the hub and the engine did not. */
  async explain(status: number | undefined): Promise<SandboxLostError> {
    const { docker } = this.placement.engine;
    const filters = { container: [this.container.id], event: ["oom"] };
    const events = await docker.getEvents({ since: this.created, until: Date.now() / 1000, filters });
    if ((await text(events)).includes('"oom"')) return new SandboxLostError("out_of_memory");

    if (status === unreachableStatus) return new SandboxLostError("no_socket");
    return new SandboxLostError(status === 126 || status === 127 ? "unfit_image" : "killed");
  }

  async startService(service: Service): Promise<{ ended: Promise<string> }> {
    const { engine, settings } = this.placement;
    if (settings.runtime?.startsWith("runsc")) {
      throw new UsageError(
        "Under gVisor, containers cannot share a loopback.",
        "Remove sandbox.services or sandbox.runtime.",
      );
    }

    const container = await engine.docker.createContainer({
      Image: service.image,
      Cmd: service.command,
      User: service.user,
      Env: assignments(service.env),
      Labels: ownLabels(this.placement, "service"),
      HostConfig: {
        ...confinement(this.placement),
        // Images of databases start as root, take over their data folder, and change to their own user.
        CapAdd: ["CHOWN", "DAC_OVERRIDE", "FOWNER", "SETGID", "SETUID"],
        NetworkMode: `container:${this.container.id}`,
        // In the sandbox's process namespace, the service cannot outlive it.
        PidMode: `container:${this.container.id}`,
      },
    });
    this.services.push(container.id);

    const output = await container.attach({ stream: true, stdout: true, stderr: true });
    const log = new HeadAndTail(2_000);
    const sink = new PassThrough().on("data", (chunk: Buffer) => log.add(chunk));
    engine.docker.modem.demuxStream(output, sink, sink);

    await container.start();
    return { ended: new Promise((resolve) => output.once("close", () => resolve(String(log.bytes())))) };
  }

  async saveAs(key: string): Promise<string> {
    const name = environmentName(key);
    const [repo, tag] = name.split(":");
    // An image inherits its container's variables and labels, and the credentials must not come along.
    const changes = [
      ...this.variables.map((variable) => `ENV ${variable}=""`),
      `LABEL ${labels.owner}="" ${labels.hub}="" ${labels.parent}="${this.image}"`,
    ];

    await this.container.commit({ repo, tag, changes: changes.join("\n") });
    return name;
  }

  async remove(): Promise<void> {
    this.isRemoved = true;
    await Promise.all(
      [...this.services, this.container.id].map((id) => removeContainer(this.placement.engine, id)),
    );
  }
}

function confinement({ settings: { limits, runtime } }: Placement): Docker.HostConfig {
  return {
    AutoRemove: true,
    Runtime: runtime,
    CapDrop: ["ALL"],
    SecurityOpt: ["no-new-privileges"],
    Memory: limits.memory,
    MemorySwap: limits.memory,
    // Unlike NanoCpus, a quota may be larger than the machine.
    CpuPeriod: 100_000,
    CpuQuota: Math.round(limits.cpus * 100_000),
    PidsLimit: limits.processes,
    Ulimits: [{ Name: "core", Soft: 0, Hard: 0 }],
    LogConfig: { Type: "none", Config: {} },
  };
}

function ownLabels({ owner, hub }: Placement, role: string): Record<string, string> {
  return { [labels.managed]: "true", [labels.role]: role, [labels.owner]: owner, [labels.hub]: hub };
}

function assignments(env: Record<string, string>): string[] {
  return Object.entries(env).map(([name, value]) => `${name}=${value}`);
}
