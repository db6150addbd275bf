import { biome, nodeProfile, nodeScaffold, nodeTestHints } from "./node/shared-profile.ts";
import type { LanguageProfile } from "./profile.ts";

export const javascript: LanguageProfile = {
  ...nodeProfile,
  id: "javascript",
  name: "JavaScript",
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  markers: ["package.json"],
  checks: [biome],
  scaffold: (name, summary) => ({ files: nodeScaffold(name, summary, { test: "vitest run" }), packages: [] }),
  hints: `In a new project, source goes in src/ as ES modules for Node 24, with the .js extension in relative imports.
${nodeTestHints.replace("EXT", "js")}`,
};
