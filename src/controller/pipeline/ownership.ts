import { isDeepStrictEqual } from "node:util";
import picomatch from "picomatch";
import { messageOf } from "../../host/errors.ts";
import type { LanguageProfile, Toolchain } from "../../languages/profile.ts";
import type { ChangeRules } from "../workspace/change-set.ts";
import type { Entries } from "../workspace/snapshots.ts";

/** Which files a stage's agent may change. */
export type Ownership = Pick<ChangeRules, "ownership" | "edits">;

const anyCase = { dot: true, nocase: true };

const configurationReason =
  "it configures the test runner, a check or the package manager, and only trust changes those";

export const nothing: Ownership = { ownership: () => "this stage changes no files", edits: {} };

export function isConfiguration({ toolchain }: LanguageProfile): (path: string) => boolean {
  const matches = picomatch(
    toolchain.configuration.flatMap((name) => [`**/${name}`, `**/${name}/**`]),
    anyCase,
  );
  const isManifest = picomatch(`**/${toolchain.manifest}`, anyCase);
  return (path) => matches(path) || (isManifest(path) && path !== toolchain.manifest);
}

export function isTest(profile: LanguageProfile): (path: string) => boolean {
  const matches = picomatch(profile.tests, anyCase);
  return (path) => matches(path);
}

/** Everything but the tests and what decides how they run, new files of those kinds included. */
export function source(profile: LanguageProfile, testsReason: string): Ownership {
  const [configures, tests] = [isConfiguration(profile), isTest(profile)];
  const { toolchain } = profile;

  return {
    ownership: (path) => (configures(path) ? configurationReason : tests(path) ? testsReason : undefined),
    edits: { [toolchain.manifest]: (before, after) => manifestFault(toolchain, before, after) },
  };
}

/** Test files and their supporting files, unless the project had them before the run. */
export function newTests(profile: LanguageProfile, existing: Entries): Ownership {
  const [configures, tests] = [isConfiguration(profile), isTest(profile)];

  function ownership(path: string): string | undefined {
    if (!tests(path)) return "it is not a test file, and this stage writes only tests";
    if (existing.has(path))
      return "the project had it before this run, so put new tests in files of their own";
    return configures(path) && !profile.testSetup.some((name) => path.endsWith(`/${name}`))
      ? configurationReason
      : undefined;
  }
  return { ownership, edits: {} };
}

function manifestFault(toolchain: Toolchain, before: string, after: string): string | undefined {
  try {
    if (isDeepStrictEqual(toolchain.lockedFields(before), toolchain.lockedFields(after))) return undefined;
  } catch (error) {
    return `it would no longer parse: ${messageOf(error)}`;
  }
  return "its dependencies, test and install scripts, and tool settings are locked (add packages with the install tool)";
}
