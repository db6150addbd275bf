import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { SandboxContext } from "../context.ts";
import { SandboxLostError } from "../faults.ts";
import type { Bus, Container, ImageRecipe, Launcher } from "../launcher.ts";
import { natsIdentity, sandboxJwt } from "../nats-identity.ts";
import { removeImage } from "./cache.ts";
import { DockerContainer, environmentName } from "./container.ts";
import {
  type Engine,
  EngineError,
  engineFault,
  findEngine,
  reach,
  statusOf,
  unlessMissing,
} from "./engine.ts";
import { connectToHub, type Hub } from "./hub.ts";
import { Images } from "./images.ts";
import { type Reaper, startReaper } from "./reaper.ts";
import { baseRecipe, hubRecipe, projectRecipe, type Recipe, toolchainRecipe } from "./recipes.ts";
import { removeUnusedVolumes } from "./sweep.ts";

export type LauncherContext = Pick<SandboxContext, "settings" | "attendant" | "facts">;

const engineRestartMs = 60_000;

/** Runs sandboxes as containers on a local Docker or Podman engine. */
export class DockerLauncher implements Launcher {
  readonly images: Images;
  private readonly owner = randomUUID();
  private readonly recipes = new Map<string, Promise<Recipe>>();
  private readonly containers = new Set<DockerContainer>();
  private hub?: Promise<Hub>;
  private reaper?: Reaper;
  private engineWasLost = false;
  private hubWasLost = false;

  private constructor(
    readonly engine: Engine,
    private readonly context: LauncherContext,
  ) {
    this.images = new Images(engine, context);
  }

  static async open(context: LauncherContext): Promise<DockerLauncher> {
    return new DockerLauncher(await findEngine(), context);
  }

  async bus(): Promise<Bus> {
    const [{ connection }, identity] = await Promise.all([this.connectedHub(), natsIdentity()]);
    return { connection, credentialsFor: (sandbox, lifetime) => sandboxJwt(identity, sandbox, lifetime) };
  }

  imageName(wanted: ImageRecipe): Promise<string> {
    return this.named(async () => (await this.recipe(wanted)).name);
  }

  ensureImage(wanted: ImageRecipe): Promise<string> {
    return this.named(async () => this.images.ensure(await this.recipe(wanted)));
  }

  ensureHubImage(): Promise<string> {
    return this.named(() => this.images.ensure(hubRecipe()));
  }

  async findEnvironment(key: string): Promise<string | undefined> {
    return (await this.hasImage(environmentName(key))) ? environmentName(key) : undefined;
  }

  hasImage(image: string): Promise<boolean> {
    return this.named(() => this.images.has(image));
  }

  async removeImage(image: string): Promise<void> {
    await removeImage(this.engine, image);
  }

  async start(image: string, env: Record<string, string>): Promise<Container> {
    const hub = await this.connectedHub();
    const placement = {
      engine: this.engine,
      settings: this.context.settings,
      hub: hub.id,
      owner: this.owner,
    };
    const explainFailure = async (error: unknown): Promise<never> => {
      throw (
        (await this.outage(hub)) ?? (statusOf(error) === 404 ? await this.missing(image) : engineFault(error))
      );
    };

    const container = await DockerContainer.create(placement, image, env).catch(explainFailure);
    this.containers.add(container);
    await container.start().catch(async (error: unknown) => {
      await this.remove(container);
      return explainFailure(error);
    });

    return {
      ended: container.status.then((code) => this.explainEnd(container, hub, code)),
      startService: (service) =>
        this.named(async () =>
          container.startService({ ...service, image: await this.images.ensureNamed(service.image) }),
        ),
      saveAs: async (key) => {
        const name = await container.saveAs(key).catch(explainFailure);
        await this.named(() => this.images.added(name));
        return name;
      },
      remove: () => this.remove(container),
    };
  }

  async explainDisconnection(): Promise<SandboxLostError> {
    return (await this.outage()) ?? new SandboxLostError("hub_stopped");
  }

  async close(): Promise<void> {
    await (await this.hub?.catch(() => undefined))?.connection.close();

    // Tidying must not hide the result of the work. The reaper and the next sweep take up what fails here.
    await Promise.allSettled([
      ...[...this.containers].map((container) => this.remove(container)),
      this.hubWasLost && removeUnusedVolumes(this.engine),
    ]);
    if (this.containers.size === 0) this.reaper?.dismiss();
  }

  private async connectedHub(): Promise<Hub> {
    this.reaper ??= startReaper(this.engine.address, this.owner);

    this.hub ??= this.hubWasLost ? this.reconnect() : this.named(() => this.connect());
    const connecting = this.hub;
    const forget = (): void => {
      if (this.hub === connecting) this.hub = undefined;
    };

    const hub = await connecting.catch((error: unknown) => {
      forget();
      throw error;
    });
    if (!hub.connection.isClosed()) return hub;

    forget();
    this.hubWasLost = true;
    return this.connectedHub();
  }

  private async connect(): Promise<Hub> {
    const { engine, images, owner, context } = this;
    const identity = await natsIdentity();
    const hub = await connectToHub({ engine, images, owner, identity, idleSeconds: context.settings.idle });

    void hub.connection.closed().then(() => {
      for (const container of this.containers) container.hubClosed(hub.id);
    });
    return hub;
  }

  /** An engine that is shutting down kills the hub first, and then refuses work for a while before it goes. */
  private async reconnect(): Promise<Hub> {
    const deadline = performance.now() + engineRestartMs;

    for (;;) {
      try {
        return await this.named(() => this.connect());
      } catch (error) {
        const mayPass = error instanceof EngineError || error instanceof SandboxLostError;
        if (!mayPass || performance.now() > deadline) throw error;
        await sleep(3_000);
      }
    }
  }

  private recipe({ toolchain, version }: ImageRecipe): Promise<Recipe> {
    const { image, packages } = this.context.settings;
    const compose = async (): Promise<Recipe> => {
      const language = toolchain ? toolchainRecipe(toolchain, version) : baseRecipe();
      if (!image && packages.length === 0) return language;
      return projectRecipe(language, image && (await this.images.ensureNamed(image)), packages);
    };

    const key = `${toolchain} ${version}`;
    const recipe = this.recipes.get(key) ?? compose();
    this.recipes.set(key, recipe);
    recipe.catch(() => this.recipes.delete(key));
    return recipe;
  }

  private async remove(container: DockerContainer): Promise<void> {
    // While the engine is away this fails, and `close` tries again.
    await container.remove().then(
      () => this.containers.delete(container),
      () => {},
    );
  }

  private async explainEnd(container: DockerContainer, hub: Hub, status?: number): Promise<SandboxLostError> {
    if (container.isRemoved) return new SandboxLostError("killed");
    return (
      (await this.outage(hub)) ??
      container.explain(status).catch(() => new SandboxLostError("engine_stopped"))
    );
  }

  /** The engine's or the hub's being gone, if either is. */
  private async outage(hub?: Hub): Promise<SandboxLostError | undefined> {
    try {
      await reach(this.engine.address);
      if (!hub) return undefined;

      const state = await unlessMissing(this.engine.docker.getContainer(hub.id).inspect());
      const answers = await hub.connection.flush().then(
        () => true,
        () => false,
      );
      if (state?.State.Running && answers) return undefined;

      await hub.connection.close();
      return new SandboxLostError("hub_stopped");
    } catch {
      this.engineWasLost = true;
      return new SandboxLostError("engine_stopped");
    }
  }

  private async missing(image: string): Promise<SandboxLostError> {
    return new SandboxLostError((await this.images.idOf(image)) ? "killed" : "image_removed");
  }

  /** Runs calls to the engine, names their faults, and first gives an engine that went away time to return. */
  private async named<T>(calls: () => Promise<T>): Promise<T> {
    if (this.engineWasLost) await this.untilEngineReturns();

    return calls().catch((error: unknown) => {
      const fault = engineFault(error);
      if (fault instanceof SandboxLostError && fault.loss === "engine_stopped") this.engineWasLost = true;
      throw fault;
    });
  }

  private async untilEngineReturns(): Promise<void> {
    const deadline = performance.now() + engineRestartMs;
    if (await this.outage())
      this.context.attendant.notice("The container engine is away. Waiting a minute for it.");
    while ((await this.outage()) && performance.now() < deadline) await sleep(250);

    await findEngine();
    this.engineWasLost = false;
  }
}
