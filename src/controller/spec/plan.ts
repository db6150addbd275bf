import picomatch from "picomatch";
import * as z from "zod";
import type { LanguageProfile } from "../../languages/profile.ts";
import { languageIds, profileOf } from "../../languages/profiles.ts";
import { listOf } from "../config/values.ts";
import { isConfiguration } from "../pipeline/ownership.ts";
import { pathFault } from "../workspace/screen.ts";

const name = z
  .string()
  .regex(/^[a-z][a-z0-9]*([-_][a-z0-9]+)*$/, "expected a short name such as url-shortener")
  .max(50);

const line = z
  .string()
  .trim()
  .min(1)
  .regex(/^[^\n\r]*$/, "expected one line");

// The five EARS patterns all start with one of these words, and say what the system shall do.
const criterion = line.regex(
  /^(The|When|While|Where|If)\b.*\bshall\b/i,
  'expected EARS form, such as "When X, the store shall Y" or "If X, then the store shall Y"',
);

const module = z.strictObject({
  name,
  files: z
    .array(z.string())
    .min(1)
    .describe("The source files that this module creates or changes. No tests."),
  depends_on: listOf(z.string()).describe("The names of the planned modules that it imports."),
});

const structureFields = {
  name: name.describe("A short name for the work, such as url-shortener. It names the branch."),
  language: z.enum(languageIds),
  dependencies: listOf(z.string()).describe("Registry packages to add for run time, by name."),
  dev_dependencies: listOf(z.string()).describe(
    "Packages to add for tests or types. Not the test runner or compiler.",
  ),
};

const structure = z.strictObject({ ...structureFields, modules: z.array(module).min(1) });

/** The part of a SPEC that trust acts on, besides its criteria. */
export type Structure = z.infer<typeof structure>;

export const structureSchema = structure.superRefine(checkStructure);

/** What the planner submits. It has no place for a threshold or a command, since those are the user's. */
export const planSchema = z
  .strictObject({
    ...structureFields,
    title: line
      .max(60)
      .describe("What is built, in a few words, such as: URL shortener with click tracking."),
    summary: line.describe("What it does and how it is used, in two or three sentences."),
    criteria: z
      .array(criterion)
      .min(1)
      .max(60)
      .describe("In EARS form, without numbers. They become AC-1, AC-2, …"),
    modules: z
      .array(
        module.extend({
          interface: z
            .string()
            .min(1)
            .describe("Markdown, without headings: its purpose and exact public interface."),
        }),
      )
      .min(1),
  })
  .superRefine(checkStructure);

export type Plan = z.infer<typeof planSchema>;

function checkStructure(plan: Structure, context: z.RefinementCtx): void {
  if (!languageIds.includes(plan.language)) return;

  const profile = profileOf(plan.language);
  const refuse = (message: string, ...path: PropertyKey[]): void =>
    context.addIssue({ code: "custom", message, path });

  for (const list of ["dependencies", "dev_dependencies"] as const) {
    for (const [index, entry] of plan[list].entries()) {
      if (!profile.toolchain.packageName.test(entry)) refuse(`${entry} is not a package's name`, list, index);
    }
  }

  const owners = new Map<string, string>();
  for (const [index, { name, files, depends_on }] of plan.modules.entries()) {
    if (plan.modules.findIndex((other) => other.name === name) < index)
      refuse("two modules have this name", "modules", index, "name");

    for (const [position, file] of files.entries()) {
      const owner = owners.get(file.toLowerCase());
      const fault = owner ? `it belongs to the module ${owner} already` : sourceFault(file, profile);
      if (fault)
        refuse(`${file} cannot be this module's file: ${fault}`, "modules", index, "files", position);
      owners.set(file.toLowerCase(), name);
    }

    const unknown = depends_on.find((wanted) => !plan.modules.some((other) => other.name === wanted));
    if (unknown) refuse(`there is no module named ${unknown}`, "modules", index, "depends_on");
    if (reachableFrom(name, plan).has(name)) refuse(`${name} is in a cycle`, "modules", index, "depends_on");
  }
}

function sourceFault(file: string, profile: LanguageProfile): string | undefined {
  if (picomatch.isMatch(file, profile.tests)) return "it is a test, and tests are written later";
  if (isConfiguration(profile)(file) || file === profile.toolchain.manifest)
    return "it is configuration, which trust writes";
  return pathFault(file);
}

function reachableFrom(start: string, plan: Structure): Set<string> {
  const needs = (name: string): string[] =>
    plan.modules.find((other) => other.name === name)?.depends_on ?? [];
  const reached = new Set(needs(start));

  // A set's iterator also visits what is added on the way.
  for (const name of reached) for (const next of needs(name)) reached.add(next);
  return reached;
}
