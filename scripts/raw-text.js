import { readFileSync } from "node:fs";

/** An esbuild plugin for `import text from "./file?raw"`, which vitest understands by itself. */
export const rawText = {
  name: "raw-text",
  setup(bundler) {
    bundler.onLoad({ filter: /./ }, ({ path, suffix }) =>
      suffix === "?raw" ? { contents: readFileSync(path), loader: "text" } : undefined,
    );
  },
};
