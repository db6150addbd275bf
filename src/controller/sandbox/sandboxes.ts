import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../../host/errors.ts";
import type { LanguageProfile, ProjectView } from "../../languages/profile.ts";
import { detectLanguages } from "../../languages/profiles.ts";
import { nearestTag } from "../workspace/capture.ts";
import type { Snapshot, SnapshotStore } from "../workspace/snapshots.ts";
import type { SandboxContext } from "./context.ts";
import { Environments, type Manifest, type Needs } from "./environments.ts";
import { SandboxLostError } from "./faults.ts";
import type { Launcher } from "./launcher.ts";
import { Origins } from "./origins.ts";
import { Pool } from "./pool.ts";
import { describeResult, type Sandbox } from "./sandbox.ts";

export interface SandboxOptions {
  /** Otherwise it is detected from each snapshot. */
  language?: LanguageProfile;
  /** A long-lived controller starts the next clean sandbox whenever it takes one. */
  keepOneReady: boolean;
}

const maxAttempts = 4;

/** Gives out clean sandboxes, each with a snapshot, its dependencies and its services. */
export class Sandboxes {
  language?: LanguageProfile;
  private readonly keepOneReady: boolean;
  private readonly pool: Pool;
  private readonly environments: Environments;
  private readonly origins: Origins;

  constructor(
    private readonly launcher: Launcher,
    readonly context: SandboxContext,
    options: SandboxOptions,
  ) {
    this.language = options.language;
    this.keepOneReady = options.keepOneReady;
    this.pool = new Pool(launcher, context);
    this.environments = new Environments(launcher, context, this.pool);
    this.origins = new Origins(launcher, context, this.pool);
  }

  /** Starts the hub while other work goes on. If that fails, whoever needs the hub meets the fault. */
  connectAhead(): void {
    this.launcher.bus().catch(() => {});
  }

  /** Starts a sandbox like the project's last one, before there is a snapshot to say whether it will do. */
  anticipate(): void {
    const { last } = this.origins;
    if (last) this.pool.prepare(last);
  }

  /** A sandbox in which nothing but the project's build has run. Give it back with `release`. */
  async lease(snapshot: Snapshot): Promise<Sandbox> {
    const { store } = this.context;
    const [needs, tag] = await Promise.all([this.needs(snapshot), nearestTag(store)]);
    const image = await (needs ? this.environments.imageFor(needs) : this.launcher.ensureImage({}));

    // A sandbox that waits is filled while it does, so only a one-shot command gains by a new origin.
    const origin = await this.origins.choose(image, snapshot, !this.keepOneReady);
    const sandbox = await this.pool.take(origin, snapshot);
    await this.pool.orDiscard(sandbox, this.setUp(sandbox, snapshot, needs, tag));

    if (this.keepOneReady) this.pool.prepare(origin, snapshot);
    return sandbox;
  }

  release(sandbox: Sandbox): void {
    this.pool.discard(sandbox);
  }

  /** Runs `work` in a clean sandbox, and again in another if that one is lost. */
  use<T>(snapshot: Snapshot, work: (sandbox: Sandbox) => Promise<T>): Promise<T> {
    return this.retrying(async () => {
      const sandbox = await this.lease(snapshot);
      return work(sandbox).finally(() => this.release(sandbox));
    });
  }

  /** Repeats `work` when a sandbox, the hub or the engine goes away under it. */
  async retrying<T>(work: () => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt += 1) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof SandboxLostError) || error.loss === "out_of_memory" || attempt === maxAttempts)
          throw error;

        this.context.attendant.notice(`${error.message} Trying again in a new sandbox.`);
        await sleep(100 * attempt);
      }
    }
  }

  /** The changes that add packages to a snapshot's manifest and lock file. */
  async addPackages(snapshot: Snapshot, packages: string[], isDevelopment: boolean): Promise<Manifest[]> {
    const needs = await this.needs(snapshot);
    if (!needs)
      throw new UsageError("The project has no language to add packages to.", "Set language.language.");
    return this.retrying(() => this.environments.add(needs, packages, isDevelopment));
  }

  /** Fetches a snapshot's dependencies, unless they are cached. */
  async fetchDependencies(snapshot: Snapshot): Promise<void> {
    const needs = await this.needs(snapshot);
    if (needs) await this.retrying(() => this.environments.imageFor(needs));
  }

  /** Resolves when no sandbox is being started or removed. */
  settled(): Promise<void> {
    return this.pool.settled();
  }

  /** Removes every sandbox. Work that is under way fails with `reason`. */
  async close(reason: Error = new Error("The sandboxes were closed.")): Promise<void> {
    await this.pool.close(reason);
    await this.launcher.close();
  }

  private async needs(snapshot: Snapshot): Promise<Needs | undefined> {
    const project = await viewOf(this.context.store, snapshot);
    const toolchain = (this.language ?? detectLanguages(project.paths)[0])?.toolchain;
    return toolchain && { snapshot, toolchain, plan: await toolchain.dependencies(project) };
  }

  private async setUp(
    sandbox: Sandbox,
    snapshot: Snapshot,
    needs: Needs | undefined,
    tag?: string,
  ): Promise<void> {
    const { store, settings } = this.context;
    const env = { CI: "true", ...needs?.plan.env, ...this.variables() };

    await sandbox.configure({ env, path: needs?.plan.path ?? [], ignore: needs?.toolchain.ignore ?? [] });
    await sandbox.sync(store, snapshot, { tag });

    if (needs?.plan.compile) await this.environments.reportInstallFailure(sandbox);

    const scripts = [...(needs?.plan.build ?? []), ...settings.setup];
    for (const script of scripts) {
      const result = await sandbox.shell(script);
      if (result.status !== 0)
        sandbox.buildFailure ??= `$ ${script.split("\n").at(-1)}\n${describeResult(result)}`;
    }
    if (scripts.length > 0) await sandbox.ignoreUntracked();
  }

  private variables(): Record<string, string> {
    const entries = Object.entries(this.context.settings.env).flatMap(([name, setting]) => {
      const value = typeof setting === "string" ? setting : process.env[setting.from_host];
      return value === undefined ? [] : [[name, value]];
    });
    return Object.fromEntries(entries);
  }
}

export async function viewOf(store: SnapshotStore, snapshot: Snapshot): Promise<ProjectView> {
  return {
    paths: [...(await store.entries(snapshot)).keys()],
    texts: (paths) => store.texts(snapshot, paths),
  };
}
