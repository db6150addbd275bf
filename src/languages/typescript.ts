import { biome, nodeProfile, nodeScaffold, nodeTestHints, packageProgram } from "./node/shared-profile.ts";
import type { Check, LanguageProfile } from "./profile.ts";
import type { Finding } from "./reports/results.ts";

// With project references, only a build looks at any file.
const tsc = `tsc $(grep -q '"references"' tsconfig.json && echo --build || echo --noEmit)`;

const compiler: Check<Finding[]> = {
  name: "tsc",
  script: packageProgram(`${tsc} --pretty false >"$REPORT"`),
  byHand: tsc,
  // tsc has no structured output. A failure that matches nothing here still fails the check, by its status.
  read: (report) =>
    [...report.matchAll(/^(.+?)\((\d+),\d+\): error (TS\d+: .*(?:\n .*)*)/gm)].map(
      ([, file = "", line, message = ""]) => ({
        kind: /^TS1\d{3}:/.test(message) ? "syntax" : "types",
        file,
        line: Number(line),
        message,
      }),
    ),
};

const compilerOptions = {
  target: "es2023",
  module: "nodenext",
  types: ["node"],
  strict: true,
  noEmit: true,
  allowImportingTsExtensions: true,
  erasableSyntaxOnly: true,
  verbatimModuleSyntax: true,
  skipLibCheck: true,
};

export const typescript: LanguageProfile = {
  ...nodeProfile,
  id: "typescript",
  name: "TypeScript",
  extensions: [".ts", ".tsx", ".mts", ".cts"],
  markers: ["tsconfig.json"],
  checks: [compiler, biome],
  scaffold: (project) => ({
    files: {
      ...nodeScaffold(project, { typecheck: "tsc" }),
      "tsconfig.json": `${JSON.stringify({ compilerOptions, include: ["src", "test"] }, null, 2)}\n`,
    },
    packages: ["typescript", "@types/node@24"],
  }),
  layout: `In a new project, source goes in src/ as strict ES modules that Node 24 runs without a build: \
write relative imports with their .ts extension, import types with "import type", and use no enum, namespace or \
constructor parameter property. An entry point checks import.meta.main. @types/node is installed, and any other package without \
types of its own needs its @types package.`,
  testHints: nodeTestHints.replace("EXT", "ts"),
};
