import type { Mirror, Toolchain } from "../profile.ts";
import { nodeDependencies, settingsFiles } from "./dependencies.ts";
import { lockFiles } from "./managers.ts";
import { lockedPackageFields } from "./package-json.ts";

export const nodeToolchain: Toolchain = {
  image: "node",
  registry: "npm",
  ignore: [
    "node_modules",
    "/coverage/",
    "*.tsbuildinfo",
    ".pnp.*",
    "/.yarn/*",
    "!/.yarn/patches",
    "!/.yarn/plugins",
  ],
  packageName: /^(@\w[\w.-]*\/)?\w[\w.-]*(?<!\.tgz|\.tar|\.gz)(@[\w^~<>=*][\w.^~<>=* |-]*)?$/,
  providesRunner: false,
  dependencies: nodeDependencies,
  useMirror,
  configuration: [
    ...[
      ...lockFiles,
      ...settingsFiles,
      ".nvmrc",
      ".node-version",
      ".tool-versions",
      "node_modules",
      ".pnp.*",
      ".yarn",
    ],
    ...["{vitest,vite,jest,babel,postcss,eslint}.{config,workspace,projects,setup}.*", "setupTests.*"],
    ...[".{babel,postcss,eslint,swc}rc*", "{ts,js}config*.json", "biome.{json,jsonc}"],
  ],
  manifest: "package.json",
  dependencyLists: lockFiles,
  lockedFields: lockedPackageFields,
};

function useMirror({ url, username, token }: Mirror): ReturnType<Toolchain["useMirror"]> {
  const registry = url.replace(/\/?$/, "/");
  const scope = registry.replace(/^https?:/, "");
  const pair = `${username}:${token}`;
  const secret = username ? `_auth=${Buffer.from(pair).toString("base64")}` : `_authToken=${token}`;

  const env: Record<string, string> = {
    npm_config_registry: registry,
    pnpm_config_registry: registry,
    YARN_NPM_REGISTRY_SERVER: registry.slice(0, -1),
    BUN_CONFIG_REGISTRY: registry,
  };
  if (registry.startsWith("http:")) env.YARN_UNSAFE_HTTP_WHITELIST = new URL(url).hostname;
  if (!token) return { env, files: {} };

  const yarnSecret: typeof env = username ? { YARN_NPM_AUTH_IDENT: pair } : { YARN_NPM_AUTH_TOKEN: token };
  const npmrc = `registry=${registry}\nalways-auth=true\n${scope}:${secret}\n`;
  return {
    // Bun looks for a user's .npmrc under XDG_CONFIG_HOME.
    env: {
      ...env,
      ...yarnSecret,
      YARN_NPM_ALWAYS_AUTH: "true",
      npm_config_userconfig: "/tmp/.npmrc",
      XDG_CONFIG_HOME: "/tmp",
    },
    files: { "/tmp/.npmrc": npmrc },
  };
}
