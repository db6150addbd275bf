import { existsSync, statfsSync } from "node:fs";
import { TrustError } from "../../host/errors.ts";
import { trustHome } from "../../host/home.ts";
import { formatSize } from "../../host/units.ts";
import { places } from "../../protocol/layout.ts";
import { authStatus } from "../providers/auth-status.ts";
import type { Attendant } from "../sandbox/context.ts";
import { cachedImages } from "../sandbox/docker/cache.ts";
import type { DockerLauncher } from "../sandbox/docker/launcher.ts";
import { baseRecipe, currentRecipes, hubRecipe } from "../sandbox/docker/recipes.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import { openLauncher, openWorkplace, type Workplace } from "../workplace.ts";

export interface Diagnosis {
  name: string;
  status: "ok" | "warning" | "failed";
  detail: string;
  remedy?: string;
}

type Finding = Omit<Diagnosis, "name">;

const comfortableBytes = 5 * 2 ** 30;

/** Checks what trust relies on. It builds no image, so it is quick. */
export async function examine(attendant: Attendant): Promise<Diagnosis[]> {
  const diagnoses: Diagnosis[] = [];

  /** Runs a check, and returns whether it passed. */
  async function check(name: string, test: () => Promise<Finding>): Promise<boolean> {
    const finding = await test().catch((error: unknown): Finding => {
      if (error instanceof TrustError)
        return { status: "failed", detail: error.message, remedy: error.remedy };
      throw error;
    });
    diagnoses.push({ name, ...finding });
    return finding.status === "ok";
  }

  const opening = openWorkplace(attendant);
  if (await check("configuration", async () => configuration(await opening))) {
    const workplace = await opening;
    const launching = openLauncher(workplace);

    if (await check("engine", async () => engine(await launching))) {
      const launcher = await launching;
      await check("images", () => images(launcher, workplace));
      await check("NATS", () => roundTrip(launcher, workplace).finally(() => launcher.close()));
    }
  }

  await check("keys", keys);
  if (existsSync(trustHome())) await check("disk", async () => space(freeBytes(trustHome()), trustHome()));
  return diagnoses;
}

function configuration({ approved }: Workplace): Finding {
  return { status: "ok", detail: approved ? "valid" : "valid, with requests that `trust allow` would grant" };
}

async function engine({ engine: { docker, address, isPodman } }: DockerLauncher): Promise<Finding> {
  const { ServerVersion, MemoryLimit, PidsLimit } = await docker.info();
  const detail = `${isPodman ? "Podman" : "Docker"} ${ServerVersion} at ${address}`;
  if (MemoryLimit && PidsLimit) return { status: "ok", detail };

  const remedy = "Turn on cgroup v2, and delegate its memory, cpu and pids controllers to the engine's user.";
  return { status: "failed", detail: `${detail} cannot limit memory or processes`, remedy };
}

async function images(launcher: DockerLauncher, { settings }: Workplace): Promise<Finding> {
  const missing: string[] = [];
  for (const { name, title } of currentRecipes())
    if (!(await launcher.images.idOf(name))) missing.push(title);

  const bytes = (await cachedImages(launcher.engine)).reduce((sum, image) => sum + image.bytes, 0);
  const size = `${formatSize(bytes)} of ${formatSize(settings.sandbox.cache_size)} (sandbox.cache_size)`;
  if (missing.length === 0) return { status: "ok", detail: `all built; ${size}` };

  return {
    status: "warning",
    detail: `not built yet: ${missing.join(", ")}`,
    remedy: "Run `trust images build`, or wait for them on first use.",
  };
}

async function roundTrip(launcher: DockerLauncher, { settings }: Workplace): Promise<Finding> {
  if (!(await launcher.images.idOf(hubRecipe().name))) {
    return {
      status: "warning",
      detail: "not checked, for want of the hub's image",
      remedy: "Run `trust images build`.",
    };
  }

  const sandbox = await Sandbox.start(
    launcher,
    await launcher.images.ensure(baseRecipe()),
    settings.sandbox.limits,
  );
  const { output } = await sandbox.exec(["stat", "--file-system", "--format=%a %S", places.workspace]);
  await sandbox.remove();

  const [blocks = 0, blockBytes = 0] = output.split(" ").map(Number);
  const room = space(blocks * blockBytes, "the engine's disk");
  return { ...room, detail: `a sandbox answered through the hub; ${room.detail}` };
}

async function keys(): Promise<Finding> {
  const { providers, default: chosen } = await authStatus();
  const first = providers.find(({ state }) => state !== "absent");
  if (first)
    return {
      status: chosen ? "ok" : "failed",
      detail: `${first.provider}: ${first.detail}`,
      remedy: first.remedy,
    };

  const remedy =
    "Only develop, plan and run need one: `trust login claude`, `trust login google`, or start Ollama.";
  return { status: "warning", detail: "no model provider is set up", remedy };
}

function space(bytes: number, place: string): Finding {
  const detail = `${formatSize(bytes)} free in ${place}`;
  if (bytes >= comfortableBytes) return { status: "ok", detail };

  const status = bytes < comfortableBytes / 20 ? "failed" : "warning";
  return { status, detail, remedy: "Free some space. `trust prune` removes trust's caches." };
}

function freeBytes(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}
