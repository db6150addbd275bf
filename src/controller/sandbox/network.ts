import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import { UsageError } from "../../host/errors.ts";
import { readTextFile } from "../../host/text-file.ts";
import type { Mirror, Toolchain } from "../../languages/profile.ts";
import type { SandboxSettings } from "../config/sandbox-settings.ts";

type NetworkSettings = SandboxSettings["network"];

/** The name by which a container reaches the machine that trust runs on. */
export const hostAlias = "host.docker.internal";

// Where each registry's own client looks for a mirror, in its order.
const mirrorSources = {
  npm: { variables: ["npm_config_registry", "NPM_CONFIG_REGISTRY"], files: ["~/.npmrc"], key: "registry" },
  pypi: {
    variables: ["UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL"],
    files: ["~/.config/pip/pip.conf", "~/.pip/pip.conf", "/etc/pip.conf"],
    key: "index[-_]url",
  },
};

/** The public roots, with the user's own certificate authorities. */
export function caBundle(settings: NetworkSettings): string {
  if (settings.ca_bundle && !existsSync(inHome(settings.ca_bundle))) {
    throw new UsageError(
      `${settings.ca_bundle} does not exist.`,
      "Set sandbox.network.ca_bundle to a PEM file.",
    );
  }

  const files = [settings.ca_bundle, process.env.NODE_EXTRA_CA_CERTS, process.env.SSL_CERT_FILE];
  const texts = files.map((file) => (file ? (readTextFile(inHome(file)) ?? "") : ""));
  // Only certificates are taken, in case a key is kept in the same file.
  const own = texts.join("\n").match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  return `${[...new Set([...rootCertificates, ...own])].join("\n")}\n`;
}

/** The proxy that the user's own traffic goes through, as a container reaches it. */
export function upstreamProxy(settings: NetworkSettings): string | undefined {
  const { HTTPS_PROXY, https_proxy, HTTP_PROXY, http_proxy } = process.env;
  const proxy = settings.proxy || https_proxy || HTTPS_PROXY || http_proxy || HTTP_PROXY;
  if (!proxy) return undefined;

  const url = URL.parse(proxy.includes("://") ? proxy : `http://${proxy}`);
  if (!url) throw new UsageError("HTTPS_PROXY or HTTP_PROXY is not a URL.", "Write it as http://HOST:PORT.");
  return fromContainer(url).href.replace(/\/$/, "");
}

export function noProxy(): string {
  return process.env.no_proxy ?? process.env.NO_PROXY ?? "";
}

export function bypassesProxy(host: string): boolean {
  return noProxy()
    .toLowerCase()
    .split(/[\s,]+/)
    .map((entry) => entry.replace(/^\*?\./, "").replace(/:\d+$/, ""))
    .some((entry) => entry === "*" || (entry !== "" && `.${host}`.endsWith(`.${entry}`)));
}

/** The mirror in the user's configuration, else the one that the user's own package manager uses. */
export function mirrorFor(registry: Toolchain["registry"], settings: NetworkSettings): Mirror | undefined {
  const configured = settings.mirrors[registry];
  const url = URL.parse(configured?.url ?? ambientMirror(registry) ?? "");
  if (!url) return undefined;

  const username = configured?.username ?? (decodeURIComponent(url.username) || undefined);
  const token = configured?.token_from
    ? required(configured.token_from)
    : decodeURIComponent(url.password) || undefined;
  url.username = "";
  url.password = "";
  return { url: fromContainer(url).href, username, token };
}

function ambientMirror(registry: Toolchain["registry"]): string | undefined {
  const { variables, files, key } = mirrorSources[registry];
  const setting = new RegExp(`^\\s*${key}\\s*[=:]\\s*["']?(https?://[^\\s"']+)`, "m");
  const inFile = (file: string): string | undefined => setting.exec(readTextFile(inHome(file)) ?? "")?.[1];

  return variables.map((name) => process.env[name]).find(Boolean) ?? files.map(inFile).find(Boolean);
}

function required(variable: string): string {
  const value = process.env[variable]?.trim();
  if (value) return value;
  throw new UsageError(
    `${variable} is not set.`,
    "Set it, or change token_from under sandbox.network.mirrors.",
  );
}

function fromContainer(url: URL): URL {
  if (/^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname)) url.hostname = hostAlias;
  return url;
}

function inHome(path: string): string {
  return path.startsWith("~/") ? join(homedir(), path.slice(2)) : path;
}
