import { TrustError, UsageError } from "../../host/errors.ts";
import { statusOf } from "./auth-status.ts";
import { takesKey } from "./catalog.ts";
import { Connection } from "./connection.ts";
import { changeCredentials, credentialsFile, readCredentials } from "./credentials.ts";
import { cleanKey, keyVariableInUse } from "./keys.ts";
import { type ProviderName, providerNames } from "./model.ts";
import { RejectedKeyError } from "./remedies.ts";
import { modelsSchema } from "./settings.ts";

export interface Login {
  provider: ProviderName;
  /** Where the key is now. Absent for a provider that takes none. */
  file?: string;
  /** Whether the provider confirmed it. */
  verified: boolean;
  warnings: string[];
}

export interface Logout {
  removed: ProviderName[];
  warnings: string[];
}

/** Stores a key, unless the provider rejects it. A provider that takes none is only looked for. */
export async function login(provider: ProviderName, askForKey: () => Promise<string>): Promise<Login> {
  if (!takesKey(provider)) return findServer(provider);

  // A damaged file is reported before the user has typed anything.
  readCredentials();

  const key = cleanKey(await askForKey(), "The key");
  const doubt = await doubtAbout(provider, key);
  await changeCredentials((credentials) => ({ ...credentials, [provider]: key }));

  const variable = keyVariableInUse(provider);
  const warnings = [
    ...(doubt ? [`The key could not be checked. ${doubt}`] : []),
    ...(variable ? [`${variable} is set, and is used in place of the stored key.`] : []),
  ];
  return { provider, file: credentialsFile(), verified: !doubt, warnings };
}

/** Forgets one provider's stored key, or all of them. */
export async function logout(provider?: ProviderName): Promise<Logout> {
  const providers = provider ? [provider] : [...providerNames];
  const isKept = ([name]: [string, string]): boolean => provider !== undefined && name !== provider;
  const before = await changeCredentials((credentials) =>
    Object.fromEntries(Object.entries(credentials).filter(isKept)),
  );

  const variables = providers.flatMap((name) => keyVariableInUse(name) ?? []);
  return {
    removed: providers.filter((name) => name in before),
    warnings: variables.map((variable) => `${variable} is still set, so its key is still used.`),
  };
}

async function findServer(provider: ProviderName): Promise<Login> {
  const { state, detail, remedy = "" } = await statusOf(provider);
  if (state === "ready") return { provider, verified: true, warnings: [] };
  throw new UsageError(
    state === "absent" ? `${provider} takes no key, but it is ${detail}.` : detail,
    remedy,
  );
}

/** Why the key is unconfirmed, if it is. Being offline is no reason to refuse it. */
async function doubtAbout(provider: ProviderName, key: string): Promise<string | undefined> {
  const connection = await Connection.to(provider, { settings: modelsSchema.parse({}), key: { value: key } });

  try {
    await connection.lookUp((api, signal) => api.verify(signal), { retries: 0 });
    return undefined;
  } catch (error) {
    if (error instanceof RejectedKeyError || !(error instanceof TrustError)) throw error;
    return error.message;
  }
}
