import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../../host/package-root.ts";
import { profiles } from "../../../languages/profiles.ts";

/** An image that trust can build: a folder under images/, with its arguments and the images that it is built on. */
export interface Recipe {
  name: string;
  /** For messages. */
  title: string;
  files: Map<string, Buffer>;
  args: Record<string, string>;
  parents: Record<string, Recipe>;
}

// Under localhost/, a name that is missing can never be pulled from a stranger's repository.
export const namePrefix = "localhost/trust-";

interface Parts {
  args?: Recipe["args"];
  parents?: Recipe["parents"];
  /** More that the image depends on. */
  extraFiles?: Map<string, Buffer>;
}

export function baseRecipe(): Recipe {
  return recipe("base", {});
}

export function hubRecipe(): Recipe {
  return recipe("hub", { parents: { BASE_IMAGE: baseRecipe() }, extraFiles: filesIn("dist/image") });
}

export function toolchainRecipe(toolchain: string, version: string | undefined): Recipe {
  return recipe(toolchain, {
    args: version ? { VERSION: version } : {},
    parents: { BASE_IMAGE: baseRecipe() },
  });
}

/** A language's image with the project's system packages, or the image with that id made fit for a sandbox. */
export function projectRecipe(language: Recipe, imageId: string | undefined, packages: string[]): Recipe {
  const args = { PROJECT_IMAGE: imageId ?? language.name, PACKAGES: packages.toSorted().join(" ") };
  return recipe("project", { args, parents: { LANGUAGE_IMAGE: language } });
}

/** The images that this version of trust uses when a project asks for nothing special. */
export function currentRecipes(): Recipe[] {
  const toolchains = new Set(profiles.map(({ toolchain }) => toolchain.image));
  return [
    baseRecipe(),
    hubRecipe(),
    ...[...toolchains].map((toolchain) => toolchainRecipe(toolchain, undefined)),
  ];
}

/** The tag is a hash of all that goes in, so an image is never stale and an upgrade rebuilds only what changed. */
function recipe(folder: string, { args = {}, parents = {}, extraFiles = new Map() }: Parts): Recipe {
  const scripts = [...filesIn("images/build")].map(([name, content]) => [`build/${name}`, content] as const);
  const files = new Map([...filesIn(`images/${folder}`), ...scripts, ...extraFiles]);
  const allArgs = {
    ...args,
    ...Object.fromEntries(Object.entries(parents).map(([arg, { name }]) => [arg, name])),
  };

  const hash = createHash("sha256").update(JSON.stringify(allArgs));
  for (const [name, content] of files) hash.update(`${name}\0${content.length}\0`).update(content);

  const name = `${namePrefix}${folder}:${hash.digest("hex").slice(0, 16)}`;
  return { name, title: [folder, args.VERSION].join(" ").trim(), files, args: allArgs, parents };
}

function filesIn(folder: string): Map<string, Buffer> {
  const names = readdirSync(join(packageRoot, folder)).sort();
  return new Map(names.map((name) => [name, readFileSync(join(packageRoot, folder, name))]));
}
