import { digest } from "../../host/digest.ts";
import type { DependencyPlan, Mirror, Toolchain } from "../../languages/profile.ts";
import { HeadAndTail } from "../../protocol/head-and-tail.ts";
import { places } from "../../protocol/layout.ts";
import { emptySnapshot, type Snapshot } from "../workspace/snapshots.ts";
import type { SandboxContext } from "./context.ts";
import { Egress, hostAndPort } from "./egress.ts";
import { FetchError } from "./faults.ts";
import { caBundle, mirrorFor, upstreamProxy } from "./network.ts";
import type { Pool } from "./pool.ts";
import type { Sandbox } from "./sandbox.ts";

export interface Fetch {
  image: string;
  toolchain: Toolchain;
  plan: DependencyPlan;
  /** Manifests and lock files only. */
  files: Snapshot;
  script: string;
  args?: string[];
}

interface Attempt {
  failure?: string;
  egress: Egress;
}

const caFile = "/tmp/ca-bundle.crt";
const fetchSeconds = 30 * 60;

/** Runs package managers: the only work in a sandbox that has a network. */
export class Fetcher {
  constructor(
    private readonly context: SandboxContext,
    private readonly pool: Pool,
  ) {}

  /** Runs a fetch, takes the network away, and hands the sandbox to `collect` before it is removed. */
  async run<T>(fetch: Fetch, collect: (sandbox: Sandbox) => Promise<T>): Promise<T> {
    const allowed = [...(await this.registryHosts(fetch)), ...this.context.settings.network.allow];

    for (;;) {
      const sandbox = await this.pool.start(fetch.image);
      try {
        const { failure, egress } = await this.attempt(sandbox, fetch, allowed);
        if (failure === undefined) return await collect(sandbox);

        const granted = await this.granted([...egress.refused]);
        if (granted.length === 0) throw fetchError(failure, [...egress.refused]);
        allowed.push(...granted);
      } finally {
        this.pool.discard(sandbox);
      }
    }
  }

  /** Learns the registry's hosts by watching the manager fetch one known package in a pristine sandbox. */
  private async registryHosts(fetch: Fetch): Promise<string[]> {
    const { facts } = this.context;
    const mirror = this.mirror(fetch);
    const key = digest([fetch.image, fetch.plan.tool, fetch.plan.probe, mirror?.url]);
    const known = facts.get("learnedHosts", key);
    if (known) return known;

    const sandbox = await this.pool.start(fetch.image);
    const probe = { ...fetch, files: emptySnapshot, script: fetch.plan.probe, args: [] };
    const { failure, egress } = await this.attempt(sandbox, probe, ["*"]).finally(() =>
      this.pool.discard(sandbox),
    );

    // A private registry need not carry the known package.
    const url = mirror && new URL(mirror.url);
    if (failure !== undefined && url) return [hostAndPort(url.hostname, Number(url.port))];
    if (failure !== undefined) throw fetchError(failure, []);

    facts.set("learnedHosts", key, [...egress.contacted]);
    return [...egress.contacted];
  }

  private async attempt(sandbox: Sandbox, fetch: Fetch, allowed: string[]): Promise<Attempt> {
    const { settings, store, attendant } = this.context;
    const mirror = this.mirror(fetch);
    const access = mirror ? fetch.toolchain.useMirror(mirror) : { env: {}, files: {} };
    const secrets = secretsOf(mirror);
    const redact = (text: string): string =>
      secrets.reduce((rest, secret) => rest.replaceAll(secret, "***"), text);

    await sandbox.configure({ env: fetch.plan.env, path: fetch.plan.path, ignore: fetch.toolchain.ignore });
    await sandbox.sync(store, fetch.files);
    // /tmp is in memory, so nothing there becomes part of an environment.
    for (const [path, text] of Object.entries({ ...access.files, [caFile]: caBundle(settings.network) })) {
      await sandbox.write(path, text);
    }

    const egress = new Egress(sandbox, allowed, upstreamProxy(settings.network));
    const output = new HeadAndTail(6_000);
    try {
      const result = await sandbox.shell(`${fetch.plan.tool}\n${fetch.script}`, fetch.args, {
        env: { ...networkVariables(await egress.proxyUrl()), ...access.env },
        timeoutSeconds: fetchSeconds,
        onOutput: (_stream, chunk) => {
          output.add(chunk);
          attendant.detail(redact(String(chunk)));
        },
      });
      const how = result.outcome === "exited" ? "" : ` (${result.outcome.replaceAll("_", " ")})`;
      if (result.status !== 0)
        return { egress, failure: `${fetch.plan.manager} failed${how}:\n${redact(String(output.bytes()))}` };
    } finally {
      egress.revoke();
    }

    await refuseLeaks(sandbox, secrets);
    return { egress };
  }

  /** Those of the hosts that the user allows. Each is asked about once. */
  private async granted(hosts: string[]): Promise<string[]> {
    const { facts, store, attendant } = this.context;
    const granted: string[] = [];

    for (const host of hosts) {
      const key = `${store.project.root} ${host}`;
      const question = `Fetching this project's dependencies needs ${host}. Allow it?`;
      const answer = facts.get("hostAnswer", key) ?? (await attendant.confirm?.(question));

      if (answer !== undefined) facts.set("hostAnswer", key, answer);
      if (answer) granted.push(host);
    }
    return granted;
  }

  private mirror({ toolchain }: Fetch): Mirror | undefined {
    return mirrorFor(toolchain.registry, this.context.settings.network);
  }
}

function networkVariables(proxy: string): Record<string, string> {
  const proxies = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"];
  const bundles = [
    "NODE_EXTRA_CA_CERTS",
    "SSL_CERT_FILE",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "GIT_SSL_CAINFO",
  ];
  return Object.fromEntries([
    ...proxies.map((name) => [name, proxy]),
    ...bundles.map((name) => [name, caFile]),
  ]);
}

function secretsOf(mirror: Mirror | undefined): string[] {
  if (!mirror?.token) return [];
  return [mirror.token, Buffer.from(`${mirror.username}:${mirror.token}`).toString("base64")];
}

async function refuseLeaks(sandbox: Sandbox, secrets: string[]): Promise<void> {
  if (secrets.length === 0) return;

  // The secrets go in a file, since any user of the host can read a container's command lines.
  await sandbox.write("/tmp/secrets", secrets.join("\n"));
  const folders = [places.workspace, places.home, places.environment, places.state, "/var/tmp"];
  const { output } = await sandbox.exec(["grep", "-rlsF", "--file=/tmp/secrets", ...folders]);
  if (output === "") return;

  throw new FetchError(
    `The fetch wrote the registry's credentials into its files, so it was thrown away:\n${output}`,
    "Find the package or setting that writes them.",
  );
}

function fetchError(failure: string, refused: string[]): FetchError {
  if (refused.length === 0) {
    const remedy = "Check the project's manifest. Behind a proxy or a mirror, set it under sandbox.network.";
    return new FetchError(failure.trimEnd(), remedy);
  }
  return new FetchError(
    `${failure.trimEnd()}\nThe fetch was not allowed to reach ${refused.join(", ")}.`,
    "If you trust that host, add it to sandbox.network.allow.",
  );
}
