import { existsSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../host/digest.ts";
import { tryLock } from "../../host/lock.ts";
import { counted } from "../../host/units.ts";
import { headCommit } from "../workspace/repository.ts";
import { type Entries, emptySnapshot, listTree, type Snapshot } from "../workspace/snapshots.ts";
import type { SandboxContext } from "./context.ts";
import type { Launcher } from "./launcher.ts";
import type { Pool } from "./pool.ts";

/** What a sandbox starts from: an environment, or an image on top of it that also holds a snapshot. */
export interface Origin {
  environment: string;
  image: string;
  snapshot: Snapshot;
}

// Below this, sending the files costs less than starting the container.
const manyFiles = 200;

export function bare(environment: string): Origin {
  return { environment, image: environment, snapshot: emptySnapshot };
}

/**
 * Keeps a large project's committed files in an image, so that a one-shot command sends only what differs.
 * Nothing has run on them. Uncommitted files stay out, since one may yet turn out to be a secret.
 */
export class Origins {
  constructor(
    private readonly launcher: Launcher,
    private readonly context: SandboxContext,
    private readonly pool: Pool,
  ) {}

  /** The origin of the project's last sandbox. */
  get last(): Origin | undefined {
    return this.context.facts.get("origin", this.context.store.project.root);
  }

  /** The best origin for a snapshot. With `mayCache`, a project that is used again gets a new one if that pays. */
  async choose(environment: string, snapshot: Snapshot, mayCache: boolean): Promise<Origin> {
    const { store, attendant } = this.context;
    const { last } = this;
    if (last?.environment !== environment) return this.remember(bare(environment));

    const origin = (await this.isUsable(last, snapshot)) ? last : await this.replace(last, bare(environment));
    const isFar = async (target: Snapshot): Promise<boolean> =>
      (await store.diff(origin.snapshot, target)).length >= manyFiles;
    if (!mayCache || (await store.entries(snapshot)).size < manyFiles || !(await isFar(snapshot)))
      return origin;

    const [inHead, entries] = await Promise.all([this.committed(), store.entries(snapshot)]);
    const files = [...entries].filter(([path, { id }]) => inHead.get(path)?.id === id);
    const committed = await store.write(
      emptySnapshot,
      files.map(([path, blob]) => ({ path, blob })),
    );
    const lock = (await isFar(committed)) && tryLock(`origin ${store.project.root}`);
    if (!lock) return origin;

    attendant.notice(
      `Caching ${counted(files.length, "committed file")}, so that later commands start sooner`,
    );
    return this.replace(origin, await this.make(environment, committed).finally(() => lock.release()));
  }

  /** A file that has been ignored or taken out of git since would linger among the image's git objects. */
  private async isUsable(
    { environment, image, snapshot: held }: Origin,
    snapshot: Snapshot,
  ): Promise<boolean> {
    if (image === environment) return true;

    const { store } = this.context;
    const [exists, differences] = await Promise.all([
      this.launcher.hasImage(image),
      store.diff(held, snapshot),
    ]);
    const gone = differences.filter(({ after }) => !after).map(({ path }) => path);
    if (!exists || gone.length === 0) return exists;

    const inHead = await this.committed();
    return gone.every((path) => inHead.has(path) && !existsSync(join(store.project.root, path)));
  }

  private async committed(): Promise<Entries> {
    const { project } = this.context.store;
    const head = await headCommit(project);
    return head ? listTree(head, { cwd: project.root }) : new Map();
  }

  private async make(environment: string, snapshot: Snapshot): Promise<Origin> {
    const { store } = this.context;
    const sandbox = await this.pool.start(environment);

    try {
      await sandbox.sync(store, snapshot);
      return {
        environment,
        image: await sandbox.saveAs(digest([environment, store.project.root, snapshot])),
        snapshot,
      };
    } finally {
      this.pool.discard(sandbox);
    }
  }

  private async replace(old: Origin, origin: Origin): Promise<Origin> {
    if (old.image !== old.environment) await this.launcher.removeImage(old.image);
    return this.remember(origin);
  }

  private remember(origin: Origin): Origin {
    this.context.facts.set("origin", this.context.store.project.root, origin);
    return origin;
  }
}
