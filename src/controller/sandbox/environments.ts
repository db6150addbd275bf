import { digest } from "../../host/digest.ts";
import { withLock } from "../../host/lock.ts";
import type { DependencyPlan, Toolchain } from "../../languages/profile.ts";
import { type Change, emptySnapshot, modes, type Snapshot } from "../workspace/snapshots.ts";
import type { SandboxContext } from "./context.ts";
import { FetchError } from "./faults.ts";
import { type Fetch, Fetcher } from "./fetcher.ts";
import type { Launcher } from "./launcher.ts";
import type { Pool } from "./pool.ts";
import type { Sandbox } from "./sandbox.ts";

/** What a snapshot needs installed. */
export interface Needs {
  snapshot: Snapshot;
  toolchain: Toolchain;
  plan: DependencyPlan;
}

/** A manifest or a lock file, as a package manager wrote it. */
export interface Manifest {
  path: string;
  content: Buffer;
}

/** Images with a project's dependencies in them, cached by what went into them. */
export class Environments {
  private readonly launcher: Launcher;
  private readonly context: SandboxContext;
  private readonly pool: Pool;
  private readonly fetcher: Fetcher;

  constructor(launcher: Launcher, context: SandboxContext, pool: Pool) {
    this.launcher = launcher;
    this.context = context;
    this.pool = pool;
    this.fetcher = new Fetcher(context, pool);
  }

  async imageFor(needs: Needs): Promise<string> {
    const { plan, toolchain } = needs;
    const recipe = { toolchain: toolchain.image, version: plan.version };
    if (!plan.fetch) return this.launcher.ensureImage(recipe);

    const steps = [plan.tool, plan.fetch, plan.compile, plan.env];
    const mirror = this.context.settings.network.mirrors[toolchain.registry]?.url;
    const key = digest([
      await this.launcher.imageName(recipe),
      steps,
      mirror,
      await this.files(needs, plan.reduced),
    ]);
    const made = async (): Promise<string> =>
      (await this.launcher.findEnvironment(key)) ?? this.make(needs, key);
    return (await this.launcher.findEnvironment(key)) ?? withLock(key, made);
  }

  /** Asks the package manager to add packages, and returns what that does to the manifest and lock file. */
  async add(needs: Needs, packages: string[], isDevelopment: boolean): Promise<Manifest[]> {
    const { add } = needs.plan;
    const fetch = await this.fetch(needs, isDevelopment ? add.development : add.runtime, new Map());

    return this.fetcher.run({ ...fetch, args: packages }, async (sandbox) => {
      const changes: Manifest[] = [];
      for (const change of await sandbox.changes()) {
        const { path } = change;
        const isManifest =
          path === needs.toolchain.manifest || needs.toolchain.dependencyLists.includes(path);
        if (change.kind !== "file" || !isManifest) continue;
        changes.push({ path, content: await sandbox.read(path, this.context.settings.limits.change_size) });
      }
      return changes;
    });
  }

  private async make(needs: Needs, key: string): Promise<string> {
    const { plan } = needs;
    const fetch = await this.fetch(needs, plan.fetch ?? "", plan.reduced);
    this.context.attendant.notice(`Fetching dependencies with ${plan.manager}`);

    // An environment appears under its key only when it is whole.
    if (!plan.compile) return this.fetcher.run(fetch, (sandbox) => save(sandbox, key));

    const fetched = await this.fetcher.run(fetch, (sandbox) => sandbox.saveAs(`${key}-fetched`));
    return this.compile(fetched, fetch, key);
  }

  /** Install scripts run in a second sandbox, which never had the network or the registry's credentials. */
  private async compile(image: string, { plan, toolchain }: Fetch, key: string): Promise<string> {
    const { attendant } = this.context;
    const sandbox = await this.pool.start(image);

    try {
      await sandbox.configure({ env: plan.env, path: plan.path, ignore: toolchain.ignore });

      attendant.detail("Running the dependencies' install scripts");
      const { outcome, status, output } = await sandbox.shell(plan.compile ?? "", [], {
        timeoutSeconds: 30 * 60,
        keepBytes: 2_000,
      });
      if (outcome !== "exited") {
        const fault = `A dependency's install script was stopped (${outcome.replaceAll("_", " ")}):\n${output}`;
        throw new FetchError(fault, "Raise sandbox.limits.memory, or use a sandbox.image that has it built.");
      }
      if (status !== 0)
        attendant.notice(`A dependency's install script failed. It runs without the network:\n${output}`);

      return await save(sandbox, key);
    } finally {
      this.pool.discard(sandbox);
    }
  }

  private async fetch(needs: Needs, script: string, reduced: Map<string, string>): Promise<Fetch> {
    const { toolchain, plan } = needs;
    const image = await this.launcher.ensureImage({ toolchain: toolchain.image, version: plan.version });
    const files = await this.context.store.write(emptySnapshot, await this.files(needs, reduced));
    return { image, toolchain, plan, files, script };
  }

  private async files({ snapshot, plan }: Needs, reduced: Map<string, string>): Promise<Change[]> {
    const entries = await this.context.store.entries(snapshot);

    return plan.files.toSorted().flatMap((path): Change[] => {
      const [blob, content] = [entries.get(path), reduced.get(path)];
      if (!blob || blob.mode === modes.link) return [];
      return [content === undefined ? { path, blob } : { path, content }];
    });
  }
}

async function save(sandbox: Sandbox, key: string): Promise<string> {
  // A lock file that the fetch made up is not the project's, so later sandboxes must not find it.
  await sandbox.git(["clean", "-fdq"]);
  return sandbox.saveAs(key);
}
