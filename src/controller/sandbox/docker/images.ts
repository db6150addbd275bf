import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { DiskFullError, meansDiskFull } from "../../../host/disk.ts";
import { InfrastructureError, messageOf } from "../../../host/errors.ts";
import { withLock } from "../../../host/lock.ts";
import { formatDuration } from "../../../host/units.ts";
import { HeadAndTail } from "../../../protocol/head-and-tail.ts";
import type { SandboxContext } from "../context.ts";
import { caBundle, hostAlias, noProxy, upstreamProxy } from "../network.ts";
import { trimImageCache } from "./cache.ts";
import { type Engine, labels, unlessMissing } from "./engine.ts";
import { namePrefix, type Recipe } from "./recipes.ts";

export class ImageError extends InfrastructureError {
  override readonly name = "ImageError";
}

/** What `scripts/base-images` makes where the official base images cannot be pulled. */
export const standIns = {
  DEBIAN_IMAGE: "localhost/stand-in-debian:trixie",
  MICROMAMBA_IMAGE: "localhost/stand-in-micromamba:2",
};

type ImageContext = Pick<SandboxContext, "settings" | "attendant" | "facts">;

/** Finds, pulls and builds images. */
export class Images {
  constructor(
    private readonly engine: Engine,
    private readonly context: ImageContext,
  ) {}

  async idOf(name: string): Promise<string | undefined> {
    return (await unlessMissing(this.engine.docker.getImage(name).inspect()))?.Id;
  }

  /** Whether the image is there. Asking counts as a use, which keeps it in the cache. */
  async has(name: string): Promise<boolean> {
    const found = (await this.idOf(name)) !== undefined;
    if (found) this.context.facts.set("lastUse", name, Date.now());
    return found;
  }

  /** Counts a new image against the cache's limit, and makes room for it. */
  async added(name: string): Promise<void> {
    const { facts, settings } = this.context;
    facts.set("lastUse", name, Date.now());
    await trimImageCache(this.engine, facts, settings.cache_size);
  }

  async ensure(recipe: Recipe): Promise<string> {
    if (await this.has(recipe.name)) return recipe.name;

    return withLock(recipe.name, async () => {
      if (!(await this.has(recipe.name)) && !(await this.pullPrebuilt(recipe))) await this.build(recipe);
      await this.added(recipe.name);
      return recipe.name;
    });
  }

  /** The id of an image that the user named, which is pulled if it is missing. */
  async ensureNamed(name: string): Promise<string> {
    const id = await this.idOf(name);
    if (id) return id;

    await this.pull(name).catch((cause: unknown) => {
      const remedy = `Check the name. If its registry needs a login, run \`docker pull ${name}\` yourself.`;
      throw cause instanceof DiskFullError
        ? cause
        : new ImageError(`Cannot pull ${name}: ${messageOf(cause)}`, remedy, { cause });
    });
    return this.ensureNamed(name);
  }

  private async pull(name: string): Promise<void> {
    this.context.attendant.notice(`Pulling ${name}`);
    // Without a tag, the engine would pull every one.
    await this.follow(await this.engine.docker.pull(/[:@][^/]+$/.test(name) ? name : `${name}:latest`));
  }

  private async pullPrebuilt({ name }: Recipe): Promise<boolean> {
    const { registry } = this.context.settings;
    if (!registry) return false;

    const remote = name.replace(namePrefix, `${registry.replace(/\/$/, "")}/trust-`);
    try {
      if (!(await this.idOf(remote))) await this.pull(remote);
    } catch (error) {
      this.context.attendant.notice(`It is not to be had (${messageOf(error)}).`);
      return false;
    }

    const [repo = "", tag] = name.split(":");
    await this.engine.docker.getImage(remote).tag({ repo, tag });
    await this.engine.docker.getImage(remote).remove();
    return true;
  }

  private async build(recipe: Recipe): Promise<void> {
    for (const parent of Object.values(recipe.parents)) await this.ensure(parent);

    const { attendant, settings } = this.context;
    const started = performance.now();
    attendant.notice(`Building the ${recipe.title} image. This happens once.`);

    const archive = (await import("tar-stream")).default.pack();
    const files = new Map([
      ...recipe.files,
      ["build/ca-bundle.crt", Buffer.from(caBundle(settings.network))],
    ]);
    for (const [name, content] of files) archive.entry({ name, mode: 0o644, mtime: new Date(0) }, content);
    archive.finalize();

    const buildargs = { ...(await this.networkArgs()), ...recipe.args };
    const extrahosts = this.engine.isPodman ? {} : { extrahosts: `${hostAlias}:host-gateway` };
    const parent = recipe.args.PROJECT_IMAGE ?? recipe.args.BASE_IMAGE ?? "";
    const options = {
      t: recipe.name,
      buildargs,
      labels: { [labels.parent]: parent },
      forcerm: true,
      ...extrahosts,
    };
    await this.follow(await this.engine.docker.buildImage(Readable.from(archive), options)).catch(
      (cause: unknown) => {
        throw cause instanceof DiskFullError ? cause : buildError(recipe, cause);
      },
    );
    attendant.notice(
      `Built the ${recipe.title} image in ${formatDuration((performance.now() - started) / 1000)}.`,
    );
  }

  /** Where packages come from. That does not change what an image holds, so it is no part of the tag. */
  private async networkArgs(): Promise<Record<string, string>> {
    const { network } = this.context.settings;
    const args: Record<string, string> = {};

    for (const [arg, name] of Object.entries(standIns)) if (await this.idOf(name)) args[arg] = name;
    if (network.mirrors.debian) args.DEBIAN_MIRROR = network.mirrors.debian;
    if (network.mirrors.conda) args.CONDA_MIRROR = network.mirrors.conda;

    // The engine keeps these three out of an image's history.
    const proxy = upstreamProxy(network);
    return proxy ? { ...args, http_proxy: proxy, https_proxy: proxy, no_proxy: noProxy() } : args;
  }

  /** Shows the progress of a build or a pull, and throws with its last output if it fails. */
  private async follow(progress: NodeJS.ReadableStream): Promise<void> {
    const log = new HeadAndTail(3_000);

    for await (const line of createInterface({ input: progress as Readable, crlfDelay: Infinity })) {
      const { stream, status, error } = JSON.parse(line || "{}") as Record<string, string | undefined>;
      if (stream) log.add(Buffer.from(stream));
      this.context.attendant.detail(stream ?? status ?? "");
      if (!error) continue;

      const output = `${String(log.bytes()).split("bytes cut …]\n").at(-1)}${error}`;
      throw meansDiskFull(output) ? new DiskFullError() : new Error(output);
    }
  }
}

function buildError(recipe: Recipe, cause: unknown): ImageError {
  const lacksBase = /FROM \S+( AS \S+)?\s+(Get|Head|pull access|Error response|toomanyrequests)/.test(
    messageOf(cause),
  );
  const remedy = lacksBase
    ? "The base image could not be pulled. Run scripts/base-images from trust's folder to make it locally."
    : "Check the package names and versions. Behind a proxy or a mirror, set it under sandbox.network.";
  return new ImageError(`The ${recipe.title} image did not build:\n${messageOf(cause)}`, remedy, { cause });
}
