import { digest } from "../../host/digest.ts";
import { tryLock } from "../../host/lock.ts";
import { counted } from "../../host/units.ts";
import { headCommit } from "../workspace/repository.ts";
import { type Change, emptySnapshot, listTree, type Snapshot } from "../workspace/snapshots.ts";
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
  private readonly launcher: Launcher;
  private readonly context: SandboxContext;
  private readonly pool: Pool;

  constructor(launcher: Launcher, context: SandboxContext, pool: Pool) {
    this.launcher = launcher;
    this.context = context;
    this.pool = pool;
  }

  /** The origin of the project's last sandbox. */
  get last(): Origin | undefined {
    return this.context.facts.get("origin", this.context.store.project.root);
  }

  /** The best origin that exists for an environment. */
  async find(environment: string): Promise<Origin> {
    const { last } = this;
    const isUsable =
      last?.environment === environment &&
      (last.image === environment || (await this.launcher.hasImage(last.image)));
    return this.remember(last && isUsable ? last : bare(environment));
  }

  /** The same, but makes a new one when the project is used again and much would have to be sent. */
  async refresh(environment: string, snapshot: Snapshot): Promise<Origin> {
    const { store } = this.context;
    const isRepeat = this.last?.environment === environment;
    const origin = await this.find(environment);
    const isFar = async (target: Snapshot): Promise<boolean> =>
      (await store.diff(origin.snapshot, target)).length >= manyFiles;
    if (!isRepeat || (await store.entries(snapshot)).size < manyFiles || !(await isFar(snapshot)))
      return origin;

    const files = await this.committedFiles(snapshot);
    const committed = await store.write(emptySnapshot, files);
    const lock = (await isFar(committed)) && tryLock(`origin ${store.project.root}`);
    if (!lock) return origin;

    this.context.attendant.notice(
      `Caching ${counted(files.length, "committed file")}, so that later commands start sooner`,
    );
    return this.replace(origin, committed).finally(() => lock.release());
  }

  private async committedFiles(snapshot: Snapshot): Promise<Change[]> {
    const { store } = this.context;
    const head = await headCommit(store.project);
    if (!head) return [];

    const committed = await listTree(head, { cwd: store.project.root });
    const entries = [...(await store.entries(snapshot))];
    return entries
      .filter(([path, { id }]) => committed.get(path)?.id === id)
      .map(([path, blob]) => ({ path, blob }));
  }

  private async replace(old: Origin, snapshot: Snapshot): Promise<Origin> {
    const { environment } = old;
    const { store } = this.context;
    const sandbox = await this.pool.start(environment);

    try {
      await sandbox.sync(store, snapshot);
      const image = await sandbox.saveAs(digest([environment, store.project.root, snapshot]));
      if (old.image !== environment) await this.launcher.removeImage(old.image);
      return this.remember({ environment, image, snapshot });
    } finally {
      this.pool.discard(sandbox);
    }
  }

  private remember(origin: Origin): Origin {
    this.context.facts.set("origin", this.context.store.project.root, origin);
    return origin;
  }
}
