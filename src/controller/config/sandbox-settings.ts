import * as z from "zod";
import { duration, httpUrl, listOf, size, variableName } from "./values.ts";

const imageName = z.string().regex(/^[a-z0-9][\w./:@-]*$/i, "expected an image name such as postgres:17");

const host = z
  .string()
  .toLowerCase()
  .regex(
    /^(\*\.)?[a-z0-9_][\w.-]*(:\d{1,5})?$/,
    "expected HOST, HOST:PORT or *.DOMAIN, without a scheme or path",
  );

// Promise: no sandbox holds a provider's key, whoever asks.
const hostVariable = variableName.refine(
  (name) => !/^(ANTHROPIC_|GEMINI_|GOOGLE_API_KEY|OLLAMA_API_KEY|TRUST_TOKEN)/.test(name),
  "a model provider's key never enters a sandbox",
);

const variable = z.union([z.string(), z.strictObject({ from_host: hostVariable })], {
  error: "expected text, or { from_host: NAME } with a variable that is not a provider's key",
});

const mirror = z.preprocess(
  (value) => (typeof value === "string" ? { url: value } : value),
  z.strictObject({ url: httpUrl, username: z.string().optional(), token_from: hostVariable.optional() }),
);

const openUrl = httpUrl.refine(
  (url) => !URL.parse(url)?.username,
  "expected no login, which would stay in the image",
);

const service = z.strictObject({
  image: imageName,
  port: z.int().min(1).max(65535),
  env: z.record(variableName, z.string()).default({}),
  command: z.array(z.string()).optional(),
  user: z.string().optional(),
});

const limits = z.strictObject({
  memory: size.refine((bytes) => bytes >= 2 ** 27, "expected at least 128MB").prefault("4GB"),
  cpus: z.number().min(0.1).default(4),
  processes: z.int().min(64).default(1024),
  time: duration.prefault("10m"),
  output: size.prefault("4GB"),
  files: z.int().positive().default(200_000),
  file_size: size.prefault("1GB"),
  project_size: size.prefault("4GB"),
  change_size: size.prefault("50MB"),
});

const network = z.strictObject({
  allow: listOf(host),
  proxy: httpUrl.optional(),
  ca_bundle: z.string().optional(),
  mirrors: z
    .strictObject({
      npm: mirror.optional(),
      pypi: mirror.optional(),
      debian: openUrl.optional(),
      conda: openUrl.optional(),
    })
    .default({}),
});

export const sandboxSchema = z.strictObject({
  image: imageName.optional(),
  packages: listOf(
    z.string().regex(/^[a-z0-9][a-z0-9+.-]*[a-z0-9+]$/, "expected the name of a Debian package"),
  ),
  setup: listOf(z.string()),
  env: z.record(variableName, variable).default({}),
  include: listOf(z.string().min(1)),
  allow_protected: listOf(z.string().min(1)),
  services: z.record(z.string().regex(/^[\w-]+$/), service).default({}),
  runtime: z.string().optional(),
  limits: limits.prefault({}),
  network: network.prefault({}),
  registry: imageName.optional(),
  cache_size: size.prefault("20GB"),
  idle: duration.prefault("10m"),
});

export type SandboxSettings = z.infer<typeof sandboxSchema>;
export type Limits = SandboxSettings["limits"];
export type Service = z.infer<typeof service>;
