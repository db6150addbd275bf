import { UsageError } from "../../host/errors.ts";
import { catalog, takesKey } from "./catalog.ts";
import { type ProviderName, providerNames, type Role } from "./model.ts";
import { type ModelSettings, modelsSchema } from "./settings.ts";

/** What the user asked for: the configuration, and the flags that outrank it. */
export interface Wishes {
  settings: ModelSettings;
  provider?: ProviderName;
  model?: string;
}

export interface ProviderChoice {
  provider: ProviderName;
  reason: string;
}

/** With no model, it means the provider's default. */
export interface Target {
  provider: ProviderName;
  model?: string;
}

/** The provider that the flags or the configuration name, if they do. */
export function wishedProvider({ settings, provider, model }: Wishes): ProviderChoice | undefined {
  checkFlags(provider, model);

  const candidates: [ProviderName | undefined, string][] = [
    [provider, "chosen with --provider"],
    [ownerOf(model), "chosen with --model"],
    [ownerOf(settings.model, settings.provider), "chosen in config.yaml"],
  ];
  const [chosen, reason = ""] = candidates.find(([candidate]) => candidate) ?? [];
  return chosen && { provider: chosen, reason };
}

/** A role's model and then its fallbacks, where `main` is the run's provider. */
export function targetsFor(role: Role, main: ProviderName, { settings, provider, model }: Wishes): Target[] {
  const configured = (name: string): Target => ({
    provider: ownerOf(name, settings.provider) ?? main,
    model: split(name).model,
  });

  // The configured models of other providers give way to --provider.
  const preferred = [settings.roles[role], settings.model]
    .flatMap((name) => (name ? [configured(name)] : []))
    .find((target) => !provider || target.provider === provider);
  const first = model ? { provider: main, model: split(model).model } : (preferred ?? { provider: main });

  // Whoever asks for a local model by flag does not expect the project to leave the machine.
  const staysLocal = (provider ?? ownerOf(model)) && !takesKey(main);
  return [
    first,
    ...settings.fallbacks.map(configured).filter((target) => !staysLocal || target.provider === main),
  ];
}

function checkFlags(provider: ProviderName | undefined, model: string | undefined): void {
  if (!modelsSchema.shape.model.safeParse(model).success) {
    throw new UsageError(`"${model}" is not the name of a model.`, "Give --model a name, or PROVIDER:MODEL.");
  }

  const named = split(model).provider;
  if (provider && named && named !== provider) {
    throw new UsageError(`--model ${model} contradicts --provider ${provider}.`, "Leave one of them out.");
  }
}

/** Whose model a name is: the provider written before it, else `stated`, else the one that names models so. */
function ownerOf(name: string | undefined, stated?: ProviderName): ProviderName | undefined {
  const namesModelsSo = (provider: ProviderName): boolean => {
    const { modelPrefix } = catalog[provider];
    return Boolean(modelPrefix && name?.startsWith(modelPrefix));
  };
  return split(name).provider ?? stated ?? providerNames.find(namesModelsSo);
}

/** Ollama's own names hold colons too (`qwen3:8b`), so only a provider's name counts as a prefix. */
function split(name = ""): Partial<Target> {
  const provider = providerNames.find((candidate) => `${name}:`.startsWith(`${candidate}:`));
  return { provider, model: (provider ? name.slice(provider.length + 1) : name) || undefined };
}
