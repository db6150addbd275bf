import { InfrastructureError, type TrustError, UsageError } from "../../host/errors.ts";
import { catalog, takesKey } from "./catalog.ts";
import type { Fault } from "./faults.ts";
import type { ProviderName } from "./model.ts";

export interface FaultContext {
  provider: ProviderName;
  url: string;
  /** The variable that held the key, unless it came from `trust login`. */
  keyVariable?: string;
  model?: string;
}

export class RejectedKeyError extends UsageError {
  override readonly name = "RejectedKeyError";
}

export class UnreachableError extends InfrastructureError {
  override readonly name = "UnreachableError";
}

/** The error that the user is shown for a fault that no retry has mended. */
export function errorFor({ kind, detail }: Fault, context: FaultContext): TrustError {
  const { provider, url, keyVariable, model } = context;
  const { label, urlVariable } = catalog[provider];

  switch (kind) {
    case "bad_key": {
      const remedy = keyVariable
        ? `Correct or unset ${keyVariable}.`
        : `Run \`trust login ${provider}\` with a valid key.`;
      return new RejectedKeyError(`${label} rejected the key (${detail}).`, remedy);
    }
    case "account":
      return new UsageError(
        `${label} refused this account (${detail}).`,
        "Check its credit, limits and permissions.",
      );
    case "unknown_model":
      if (!model)
        return new UsageError(`${url} does not serve the ${label} API (${detail}).`, `Check ${urlVariable}.`);
      return new UsageError(`${label} has no model named ${model}.`, modelRemedy(provider, model));
    case "unreachable":
      return new UnreachableError(`No answer from ${label} at ${url} (${detail}).`, reachRemedy(provider));
    case "transient":
      return new InfrastructureError(
        `${label} is not available (${detail}).`,
        "Try again later, or name another model under `models.fallbacks` in config.yaml.",
      );
    default:
      return new InfrastructureError(
        `${label} rejected the request (${detail}).`,
        "Try another model. If that message blames the request itself, please report it as a bug in trust.",
      );
  }
}

function modelRemedy(provider: ProviderName, model: string): string {
  const choose = "another with --model, or under `models` in config.yaml.";
  return takesKey(provider) ? `Choose ${choose}` : `Run \`ollama pull ${model}\`, or choose ${choose}`;
}

function reachRemedy(provider: ProviderName): string {
  const { urlVariable } = catalog[provider];
  return takesKey(provider)
    ? `Check the network and ${urlVariable}. Behind a proxy, set HTTPS_PROXY and NODE_EXTRA_CA_CERTS.`
    : `Start it with \`ollama serve\`, or set ${urlVariable}. If it is only slow, raise \`models.stall_seconds\`.`;
}
