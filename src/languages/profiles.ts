import { extname } from "node:path";
import { UsageError } from "../host/errors.ts";
import { javascript } from "./javascript.ts";
import type { LanguageProfile, ProjectView, TestRunner } from "./profile.ts";
import { python } from "./python.ts";
import { typescript } from "./typescript.ts";

export const profiles: LanguageProfile[] = [typescript, javascript, python];

export const languageIds: string[] = profiles.map(({ id }) => id);

export const testRunnerIds: string[] = [
  ...new Set(profiles.flatMap(({ runners }) => runners.map(({ name }) => name))),
];

export function profileOf(id: string): LanguageProfile {
  const profile = profiles.find((candidate) => candidate.id === id);
  if (!profile) throw new Error(`There is no language named ${id}.`);
  return profile;
}

/** The project's languages, the main one first: by manifests, then by how many files each has. */
export function detectLanguages(paths: string[]): LanguageProfile[] {
  const atRoot = new Set(paths.filter((path) => !path.includes("/")));
  const counts = new Map<string, number>();
  for (const extension of paths.map(extname)) counts.set(extension, (counts.get(extension) ?? 0) + 1);

  const ranked = profiles.map((profile) => ({
    profile,
    marked: profile.markers.some((marker) => atRoot.has(marker)),
    files: profile.extensions.reduce((sum, extension) => sum + (counts.get(extension) ?? 0), 0),
  }));

  return ranked
    .filter(({ marked, files }) => marked || files > 0)
    .sort((a, b) => Number(b.marked) - Number(a.marked) || b.files - a.files)
    .map(({ profile }) => profile);
}

/** The runner that is named, else the one that the manifest mentions, else the language's default. */
export async function detectRunner(
  profile: LanguageProfile,
  project: ProjectView,
  named: string,
): Promise<TestRunner> {
  const { runners, toolchain } = profile;
  const manifest = (await project.texts([toolchain.manifest])).get(toolchain.manifest) ?? "";

  const runner =
    runners.find(({ name }) => name === named) ?? runners.find(({ name }) => manifest.includes(`"${name}":`));
  const other = profile.otherRunner?.exec(manifest)?.[1];
  if (runner || !other) return runner ?? runners[0];

  throw new UsageError(
    `This project's tests run with ${other}, whose results trust cannot read, so it could not protect them.`,
    `It works with ${runners.map(({ name }) => name).join(" and ")}. If one of those runs these tests, set language.test_framework.`,
  );
}
