import { InfrastructureError, UsageError } from "../../host/errors.ts";
import { availableProvider } from "./auth-status.ts";
import { catalog, takesKey } from "./catalog.ts";
import { Connection } from "./connection.ts";
import { LiveModel } from "./live-model.ts";
import { type Model, type ProviderName, type Role, roles } from "./model.ts";
import { UnreachableError } from "./remedies.ts";
import { Router } from "./router.ts";
import { type ProviderChoice, type Target, targetsFor, type Wishes, wishedProvider } from "./selection.ts";

export interface ConnectOptions extends Wishes {
  /** Told of each retry and fallback. */
  onNotice: (text: string) => void;
  signal?: AbortSignal;
}

export interface ConnectedModels {
  model: Model;
  /** Which provider and models were chosen, and why. */
  description: string;
}

type Chains = Record<Role, LiveModel[]>;

/** Someone who is offline should hear so in seconds, not after the whole back-off. */
const retriesAtStart = 2;

/** Chooses each role's models, and checks every key and name, so that a mistake shows before a run starts. */
export async function connectModels(options: ConnectOptions): Promise<ConnectedModels> {
  const choice = wishedProvider(options) ?? (await availableProvider());
  const roster = new Roster(options);

  const chains = {} as Chains;
  for (const role of roles) chains[role] = await roster.chainOf(targetsFor(role, choice.provider, options));

  return { model: new Router(chains, options.onNotice), description: describe(choice, chains) };
}

/** The models of one run. Each is connected and checked once, however many roles use it. */
class Roster {
  private readonly connections = new Map<ProviderName, Connection>();
  private readonly defaults = new Map<ProviderName, string>();
  private readonly models = new Map<string, LiveModel>();
  private readonly outages = new Map<LiveModel, InfrastructureError>();

  constructor(private readonly options: ConnectOptions) {}

  /** An outage is an error only if it leaves the chain with no model. */
  async chainOf(targets: Target[]): Promise<LiveModel[]> {
    const chain = new Set<LiveModel>();
    for (const target of targets) chain.add(await this.modelFor(target).catch(rethrowAsSetUp));

    const outages = [...chain].map((model) => this.outages.get(model));
    if (outages.every(Boolean)) throw outages[0];
    return [...chain];
  }

  private async modelFor({ provider, model }: Target): Promise<LiveModel> {
    const { settings, onNotice, signal } = this.options;
    const retries = takesKey(provider) ? Math.min(settings.retries, retriesAtStart) : 0;

    const connection = await remembered(this.connections, provider, () =>
      Connection.to(provider, { settings, onNotice }),
    );
    const askDefault = (): Promise<string> =>
      connection.lookUp((api, limit) => api.defaultModel(limit), { retries, signal });
    const name = model ?? (await remembered(this.defaults, provider, askDefault));

    return remembered(this.models, `${provider}:${name}`, async () => {
      const live = new LiveModel(connection, name, settings.retries);
      await live.open(retries, signal).catch((error: unknown) => {
        if (!(error instanceof InfrastructureError && takesKey(provider))) throw error;
        this.outages.set(live, error);
      });
      return live;
    });
  }
}

async function remembered<K, V>(known: Map<K, V>, key: K, make: () => Promise<V>): Promise<V> {
  const value = known.get(key) ?? (await make());
  known.set(key, value);
  return value;
}

/** Only the user's own server gets here unreachable, which is a matter of set-up like a missing key. */
function rethrowAsSetUp(error: unknown): never {
  throw error instanceof UnreachableError
    ? new UsageError(error.message, error.remedy, { cause: error })
    : error;
}

function describe({ provider, reason }: ProviderChoice, chains: Chains): string {
  const shortName = (model?: LiveModel): string => model?.name.replace(new RegExp(`^${provider}:`), "") ?? "";
  const [usual, ...fallbacks] = chains.implementer;
  const special = roles.filter((role) => chains[role][0] !== usual);

  return [
    `${catalog[provider].label} (${reason}): ${shortName(usual)}`,
    ...special.map((role) => `${role}: ${shortName(chains[role][0])}`),
    ...(fallbacks.length > 0 ? [`falls back to ${fallbacks.map(shortName).join(", then ")}`] : []),
  ].join("; ");
}
