// The benchmark uses the controller's own source, so it is bundled before it runs.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { rawText } from "../../scripts/raw-text.js";

const bundle = new URL("../../dist/bench.js", import.meta.url);

await build({
  entryPoints: [fileURLToPath(new URL("main.js", import.meta.url))],
  outfile: fileURLToPath(bundle),
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
  plugins: [rawText],
});
await import(bundle);
