import { biome, nodeProfile, nodeScaffold, nodeTestHints } from "./node/shared-profile.ts";
import type { LanguageProfile } from "./profile.ts";

export const javascript: LanguageProfile = {
  ...nodeProfile,
  id: "javascript",
  name: "JavaScript",
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  markers: ["package.json"],
  checks: [biome],
  scaffold: (project) => ({ files: nodeScaffold(project), packages: [] }),
  layout:
    "In a new project, source goes in src/ as ES modules for Node 24, with the .js extension in relative imports. An entry point checks import.meta.main. JSDoc types are not checked.",
  testHints: nodeTestHints.replace("EXT", "js"),
};
