import { UsageError } from "../../host/errors.ts";
import type { ProviderName } from "./model.ts";
import type { Access, Provider } from "./provider.ts";

export interface CatalogEntry {
  label: string;
  /** In order of precedence. A provider with none takes no key. */
  keyVariables: string[];
  urlVariable: string;
  defaultUrl: string;
  /** What the names of its models start with. */
  modelPrefix?: string;
  /** An SDK takes up to half a second to import, so only the one in use is loaded. */
  load(): Promise<{ createProvider(access: Access): Provider }>;
}

export const catalog: Record<ProviderName, CatalogEntry> = {
  claude: {
    label: "Claude",
    keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
    urlVariable: "ANTHROPIC_BASE_URL",
    defaultUrl: "https://api.anthropic.com",
    modelPrefix: "claude-",
    load: () => import("./anthropic.ts"),
  },
  google: {
    label: "Gemini",
    keyVariables: ["GOOGLE_API_KEY", "GEMINI_API_KEY"],
    urlVariable: "GOOGLE_GEMINI_BASE_URL",
    defaultUrl: "https://generativelanguage.googleapis.com",
    modelPrefix: "gemini-",
    load: () => import("./google.ts"),
  },
  ollama: {
    label: "Ollama",
    keyVariables: [],
    urlVariable: "OLLAMA_HOST",
    defaultUrl: "http://127.0.0.1:11434",
    load: () => import("./ollama.ts"),
  },
};

export function takesKey(provider: ProviderName): boolean {
  return catalog[provider].keyVariables.length > 0;
}

/** Where the provider's API is. Only the user's environment can move it, never a project's file. */
export function addressOf(provider: ProviderName): string {
  const { urlVariable, defaultUrl } = catalog[provider];
  const url = URL.parse(withScheme(process.env[urlVariable]?.trim() || defaultUrl, new URL(defaultUrl)));

  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    const remedy = `Unset it, or give an address such as ${defaultUrl}, with no user name or password.`;
    throw new UsageError(`${urlVariable} is not a usable address.`, remedy);
  }
  return url.href.replace(/\/+$/, "");
}

/** OLLAMA_HOST is often a bare `host`, `host:port` or `:port`. The default address fills in the rest. */
function withScheme(address: string, usual: URL): string {
  if (address.includes("://")) return address;

  const [, host, port = usual.port, path = ""] = /^(.*?)(?::(\d+))?(\/.*)?$/s.exec(address) ?? [];
  return `${usual.protocol}//${host || usual.hostname}:${port}${path}`;
}
