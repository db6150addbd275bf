import { UsageError } from "../../host/errors.ts";
import { catalog } from "./catalog.ts";
import { readCredentials } from "./credentials.ts";
import type { ProviderName } from "./model.ts";

export interface Key {
  value: string;
  /** The variable that held it, unless it came from `trust login`. */
  variable?: string;
}

/** The provider's key: from its variables, else from `trust login`. */
export function findKey(provider: ProviderName): Key | undefined {
  const variable = keyVariableInUse(provider);
  if (variable) return { value: cleanKey(process.env[variable] ?? "", variable), variable };

  const stored = readCredentials()[provider];
  return stored ? { value: cleanKey(stored, `The stored key for ${provider}`) } : undefined;
}

export function keyVariableInUse(provider: ProviderName): string | undefined {
  return catalog[provider].keyVariables.find((name) => process.env[name]?.trim());
}

/** A key less what pasting adds: white space, quotes, or the `export NAME=` of a shell profile. */
export function cleanKey(pasted: string, source: string): string {
  const key = pasted
    .trim()
    .replace(/^(export\s+)?[A-Z_]+_(KEY|TOKEN)=/, "")
    .replace(/^["'`“‘]\s*(.*?)\s*["'`”’]$/s, "$1");
  if (/^[!#-&(-~]+$/.test(key)) return key;

  const problem = key
    ? "has a space, a line break, a quote or another character that no key has"
    : "is empty";
  throw new UsageError(`${source} ${problem}.`, "Copy the key again, whole and by itself.");
}

export function keyRemedy(provider: ProviderName): string {
  return `Run \`trust login ${provider}\`, or set ${catalog[provider].keyVariables[0]}.`;
}
