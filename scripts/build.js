// Bundles the CLI into dist/ and writes oclif's manifest, so that a command loads only what it uses.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { Plugin } from "@oclif/core";
import { build, transform } from "esbuild";
import { writeCodeCache } from "../bin/code-cache.js";
import { rawText } from "./raw-text.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const { dependencies } = createRequire(import.meta.url)("../package.json");

const shared = {
  absWorkingDir: root,
  bundle: true,
  platform: "node",
  target: "node20.19",
  minifySyntax: true,
  minifyWhitespace: true,
  logLevel: "warning",
};

// dockerode loads SSH and gRPC at start-up, for remote engines and BuildKit. trust uses neither.
const withoutRemoteDocker = {
  name: "without-remote-docker",
  setup(bundler) {
    const filter = /(docker-modem.lib.ssh|dockerode.lib.(session|buildkit))\.js$/;
    bundler.onLoad({ filter }, () => ({ contents: "" }));
  },
};

const commands = readdirSync(`${root}/src/commands`, { recursive: true })
  .filter((file) => file.endsWith(".ts"))
  .map((file) => ({ in: `src/commands/${file}`, out: `commands/${file.slice(0, -3)}` }));

rmSync(`${root}/dist`, { recursive: true, force: true });

const { outputFiles } = await build({
  ...shared,
  entryPoints: [
    { in: "src/cli/main.ts", out: "main" },
    { in: "src/controller/sandbox/docker/reaper-main.ts", out: "reaper" },
    { in: "src/graph/extract/worker.ts", out: "graph-worker" },
    ...commands,
  ],
  outdir: "dist",
  format: "esm",
  splitting: true,
  chunkNames: "[name]-[hash]",
  outExtension: { ".js": ".cjs" },
  write: false,
  // The entry point that this package gives Node hides its own files from bundlers.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  // Everything is bundled but the packages under "dependencies", which hold native or wasm files.
  external: [...Object.keys(dependencies), "typescript", "ts-node"],
  plugins: [withoutRemoteDocker, rawText],
});

// esbuild splits only ES modules, and Node 20 can cache compiled code only for CommonJS.
for (const { path, text } of outputFiles) {
  const { code } = await transform(text, {
    format: "cjs",
    platform: "node",
    minifyWhitespace: true,
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__fileUrl", "import.meta.dirname": "__dirname" },
    banner: '"use strict";const __fileUrl = require("node:url").pathToFileURL(__filename).href;',
  });
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, code);

  // The few that are larger load rarely, and use little of their code.
  if (code.length < 600_000) writeCodeCache(path);
}

await build({
  ...shared,
  entryPoints: { runner: "src/runner/main.ts", hub: "src/hub/main.ts" },
  outdir: "dist/image",
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  // proxy-chain tells its errors apart by their class's name.
  keepNames: true,
});

const plugin = new Plugin({ root, type: "core", ignoreManifest: true, errorOnManifestCreate: true });
await plugin.load();
writeFileSync(`${root}/oclif.manifest.json`, JSON.stringify(plugin.manifest));
