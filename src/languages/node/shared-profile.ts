import type { Check, LanguageProfile, NewProject, TestRunner } from "../profile.ts";
import { readJestJson } from "../reports/jest-json.ts";
import type { Finding } from "../reports/results.ts";
import { readSarif } from "../reports/sarif.ts";
import { shellWords } from "../shell.ts";
import { nodeToolchain } from "./toolchain.ts";
import errorReporter from "./vitest-errors.mjs?raw";

/** Runs a package's program. Under Yarn's Plug'n'Play there is no node_modules/.bin. */
export function packageProgram(command: string): string {
  return `$([ -f .pnp.cjs ] && echo yarn run) ${command}`;
}

const vitest: TestRunner = {
  name: "vitest",
  packages: ["vitest@4"],
  script: `printf %s ${shellWords(errorReporter)} >/tmp/vitest-errors.mjs
${packageProgram('vitest run --reporter=default --reporter=json --reporter=/tmp/vitest-errors.mjs --outputFile.json="$REPORT"')}`,
  byHand: "vitest run",
  read: readJestJson,
};

const jest: TestRunner = {
  name: "jest",
  packages: ["jest"],
  command: "node --experimental-vm-modules node_modules/jest/bin/jest.js",
  script: `export NODE_OPTIONS="$NODE_OPTIONS $(grep -q '"type": *"module"' package.json && echo --experimental-vm-modules)"
${packageProgram('jest --ci --json --outputFile="$REPORT"')}`,
  byHand: "jest",
  read: readJestJson,
};

// Faults count, and matters of taste do not.
const lint = "biome lint --skip=style --skip=complexity --skip=suspicious/noExplicitAny --error-on-warnings";

// The settings are trust's, so that neither a project's file nor a model can turn a rule off.
const biomeSettings = JSON.stringify({
  files: {
    includes: ["**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}", "!!**/{dist,build,coverage,.yarn}", "!**/.pnp.*"],
  },
});

export const biome: Check<Finding[]> = {
  name: "biome",
  script: `echo ${shellWords(biomeSettings)} >/tmp/biome.json
/opt/tools/bin/${lint} --config-path=/tmp/biome.json --max-diagnostics=none --no-errors-on-unmatched \\
  --reporter=sarif . >"$REPORT"`,
  byHand: `${lint} .`,
  read: (report) => readSarif(report, "parse"),
};

const testFiles = ["**/*.{test,spec}.?(c|m)[jt]s?(x)"];

/** What the TypeScript and JavaScript profiles have in common. */
export const nodeProfile = {
  toolchain: nodeToolchain,
  tests: [...testFiles, "**/{test,tests,__tests__,__mocks__,__snapshots__}/**"],
  testFiles,
  testSetup: [],
  otherRunner:
    /"test": *"[^"]*?\b(mocha|ava|tape?|jasmine|karma|uvu|(?:node|tsx) [^"]*?--test|(?:bun|deno|ng) test)\b/,
  runners: [vitest, jest],
  firstCommand: "npm install && npm test",
} satisfies Partial<LanguageProfile>;

export function nodeScaffold(
  project: NewProject,
  moreScripts: Record<string, string> = {},
): Record<string, string> {
  const { name, description, runner } = project;
  const scripts = { test: runner.command ?? runner.byHand, ...moreScripts };
  const manifest = { name, version: "0.1.0", description, private: true, type: "module", scripts };
  return {
    "package.json": `${JSON.stringify(manifest, null, 2)}\n`,
    ".gitignore": "node_modules/\ncoverage/\n.env\n",
  };
}

export const nodeTestHints = `Tests go in test/, in files named like store.test.EXT, and import what they use from the test runner.
Start each test's title with its criteria, as in "AC-2: rejects an empty name" or "AC-2, AC-5: …". Each case of it.each \
counts as a test, and needs a title of its own.
Call the code under test inside a test or in beforeEach, never at the top of a file, in describe or in beforeAll: \
a throw there keeps the tests from running at all.`;
