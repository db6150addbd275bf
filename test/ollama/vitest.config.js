import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  root: fileURLToPath(new URL("../..", import.meta.url)),
  test: {
    include: ["test/ollama/*.test.ts"],
    testTimeout: 180_000,
    // The first run installs Ollama and downloads the model.
    hookTimeout: 900_000,
  },
});
