import { TrustError, UsageError } from "../../host/errors.ts";
import { addressOf, catalog, takesKey } from "./catalog.ts";
import { Connection } from "./connection.ts";
import { findKey, keyRemedy } from "./keys.ts";
import { type ProviderName, providerNames } from "./model.ts";
import type { ProviderChoice } from "./selection.ts";
import { modelsSchema } from "./settings.ts";

export interface ProviderStatus {
  provider: ProviderName;
  /** "broken" is a key or a setting that is there but unusable. */
  state: "ready" | "absent" | "broken";
  detail: string;
  remedy?: string;
}

export interface AuthStatus {
  providers: ProviderStatus[];
  /** The provider that a run uses when neither a flag nor config.yaml names one. */
  default: ProviderName | null;
}

const probeSeconds = 3;

/** Which providers can be used. It asks Ollama for its models, and sends no key anywhere. */
export async function authStatus(): Promise<AuthStatus> {
  const providers = await Promise.all(providerNames.map(statusOf));
  const first = providers.find(({ state }) => state !== "absent");
  return { providers, default: first?.state === "ready" ? first.provider : null };
}

/** The first provider that is set up. A broken one is an error, not a reason to send the code elsewhere. */
export async function availableProvider(): Promise<ProviderChoice> {
  const passedOver: ProviderStatus[] = [];

  for (const provider of providerNames) {
    const status = await statusOf(provider);
    if (status.state === "broken") throw new UsageError(status.detail, status.remedy ?? "");

    if (status.state === "ready") {
      const others = passedOver.map((other) => catalog[other.provider].label).join(" or ");
      return { provider, reason: others ? `${status.detail}; no key for ${others}` : status.detail };
    }
    passedOver.push(status);
  }

  const ways = passedOver.map(({ provider, remedy }) => `  ${catalog[provider].label}: ${remedy}`);
  throw new UsageError("No model provider is set up.", ["Set up one of these:", ...ways].join("\n"));
}

export async function statusOf(provider: ProviderName): Promise<ProviderStatus> {
  try {
    const url = addressOf(provider);
    return takesKey(provider) ? keyStatus(provider) : await serverStatus(provider, url);
  } catch (error) {
    if (!(error instanceof TrustError)) throw error;
    return { provider, state: "broken", detail: error.message, remedy: error.remedy };
  }
}

function keyStatus(provider: ProviderName): ProviderStatus {
  const key = findKey(provider);
  if (!key) return { provider, state: "absent", detail: "no key", remedy: keyRemedy(provider) };
  return { provider, state: "ready", detail: `key from ${key.variable ?? "`trust login`"}` };
}

async function serverStatus(provider: ProviderName, url: string): Promise<ProviderStatus> {
  const connection = await Connection.to(provider, {
    settings: modelsSchema.parse({ stall_seconds: probeSeconds }),
  });
  const outcome = await connection.attempt((api) => api.verify(AbortSignal.timeout(probeSeconds * 1000)), {
    retries: 0,
  });
  if ("value" in outcome) return { provider, state: "ready", detail: `running at ${url}` };

  const remedy = `Start it with \`ollama serve\`, or set ${catalog[provider].urlVariable}.`;
  return { provider, state: "absent", detail: `not running at ${url}`, remedy };
}
