import { type ProviderName, providerNames } from "../controller/providers/model.ts";
import { UsageError } from "../host/errors.ts";

export const providerChoices: string = providerNames.join(", ");

/** The provider that a command's words or --provider name. A stray word may be a key, so none is quoted. */
export function providerIn(words: unknown[], flag: ProviderName | undefined): ProviderName | undefined {
  const named = [...new Set(flag ? [...words, flag] : words)];
  const provider = providerNames.find((name) => name === named[0]);
  if (named.length === (provider ? 1 : 0)) return provider;

  throw new UsageError(
    `Expected one provider and nothing else: ${providerChoices}.`,
    "A key is never an argument: `trust login PROVIDER` asks for it, or reads standard input.",
  );
}
