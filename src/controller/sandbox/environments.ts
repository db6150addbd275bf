import { digest } from "../../host/digest.ts";
import { withLock } from "../../host/lock.ts";
import type { DependencyPlan, Toolchain } from "../../languages/profile.ts";
import { places } from "../../protocol/layout.ts";
import { nearestTag } from "../workspace/capture.ts";
import { type Change, emptySnapshot, modes, type Snapshot } from "../workspace/snapshots.ts";
import type { SandboxContext } from "./context.ts";
import { FetchError } from "./faults.ts";
import { type Fetch, Fetcher } from "./fetcher.ts";
import type { Launcher } from "./launcher.ts";
import type { Pool } from "./pool.ts";
import { describeResult, type Sandbox } from "./sandbox.ts";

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

const failureFile = `${places.state}/install-failure`;

/** Images with a project's dependencies in them, cached by what went into them. */
export class Environments {
  private readonly fetcher: Fetcher;
  private readonly reported = new Set<string>();

  constructor(
    private readonly launcher: Launcher,
    private readonly context: SandboxContext,
    private readonly pool: Pool,
  ) {
    this.fetcher = new Fetcher(context, pool);
  }

  async imageFor(needs: Needs): Promise<string> {
    const { plan, toolchain } = needs;
    const recipe = { toolchain: toolchain.image, version: plan.version };
    if (!plan.fetch) return this.launcher.ensureImage(recipe);

    const steps = [plan.tool, plan.fetch, plan.compile, plan.env];
    const mirror = this.context.settings.network.mirrors[toolchain.registry]?.url;
    const manifests = await this.files(needs, plan.reduced);
    const inputs = [await this.launcher.imageName(recipe), steps, mirror, manifests];
    const inspected = await this.inspected(needs, digest(inputs));

    const key = digest([inputs, inspected]);
    const made = async (): Promise<string> =>
      (await this.launcher.findEnvironment(key)) ?? this.make(needs, [...manifests, ...inspected], key);
    return (await this.launcher.findEnvironment(key)) ?? withLock(key, made);
  }

  /** Tells the user, once, if an install script failed when the sandbox's environment was made. */
  async reportInstallFailure(sandbox: Sandbox): Promise<void> {
    const failure = String(await sandbox.read(failureFile, 2 ** 16));
    if (failure === "" || this.reported.has(failure)) return;

    this.reported.add(failure);
    this.context.attendant.notice(
      `A dependency's install script failed. It runs without the network:\n${failure}`,
    );
  }

  /** Asks the package manager to add packages, and returns what that does to the manifest and lock file. */
  async add(needs: Needs, packages: string[], isDevelopment: boolean): Promise<Manifest[]> {
    const { add } = needs.plan;
    const fetch = await this.fetch(
      needs,
      isDevelopment ? add.development : add.runtime,
      await this.files(needs, new Map()),
    );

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

  /** What only running the project's code can tell. That runs without the network, and the fetch gets its answer. */
  private async inspected(needs: Needs, key: string): Promise<Change[]> {
    const { facts, store } = this.context;
    const { plan, snapshot } = needs;
    if (!plan.inspect) return [];

    const { fetch, script, file } = plan.inspect;
    const known = facts.get("inspection", key);
    if (known !== undefined) return [{ path: file, content: known }];

    const image = await this.imageFor({ ...needs, plan: { ...plan, fetch, files: [], inspect: undefined } });
    const content = await this.offline(image, needs, async (sandbox) => {
      await sandbox.sync(store, snapshot, { tag: await nearestTag(store) });

      const result = await sandbox.shell(script);
      if (result.status === 0) return String(await sandbox.read(file, 2 ** 20));
      const remedy =
        "It runs without the network, so list what it needs under [build-system] requires in pyproject.toml.";
      throw new FetchError(
        `The project's build could not list its dependencies:\n${describeResult(result)}`,
        remedy,
      );
    });

    facts.set("inspection", key, content);
    return [{ path: file, content }];
  }

  private async make(needs: Needs, files: Change[], key: string): Promise<string> {
    const { manager, fetch: script = "", compile } = needs.plan;
    const fetch = await this.fetch(needs, script, files);
    this.context.attendant.notice(`Fetching dependencies with ${manager}`);
    if (!compile) return this.fetcher.run(fetch, (sandbox) => save(sandbox, key));

    // Install scripts run in a second sandbox, which never had the network or the registry's credentials.
    // An environment appears under its key only when it is whole.
    const fetched = await this.fetcher.run(fetch, (sandbox) => sandbox.saveAs(`${key}-fetched`));
    return this.offline(fetched, needs, async (sandbox) => {
      this.context.attendant.detail("Running the dependencies' install scripts");
      const result = await sandbox.shell(compile, [], { timeoutSeconds: 30 * 60, keepBytes: 2_000 });
      if (result.outcome !== "exited") {
        const remedy = "Raise sandbox.limits.memory, or use a sandbox.image that has it built.";
        throw new FetchError(`A dependency's install script was stopped:\n${describeResult(result)}`, remedy);
      }

      await sandbox.write(failureFile, result.status === 0 ? "" : describeResult(result));
      return save(sandbox, key);
    });
  }

  private async offline<T>(
    image: string,
    { plan, toolchain }: Needs,
    work: (sandbox: Sandbox) => Promise<T>,
  ): Promise<T> {
    const sandbox = await this.pool.start(image);

    try {
      await sandbox.configure({ env: plan.env, path: plan.path, ignore: toolchain.ignore });
      return await work(sandbox);
    } finally {
      this.pool.discard(sandbox);
    }
  }

  private async fetch({ toolchain, plan }: Needs, script: string, files: Change[]): Promise<Fetch> {
    const image = await this.launcher.ensureImage({ toolchain: toolchain.image, version: plan.version });
    return { image, toolchain, plan, script, files: await this.context.store.write(emptySnapshot, files) };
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
