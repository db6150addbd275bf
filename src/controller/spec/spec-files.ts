import { existsSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../../host/errors.ts";
import { withLock } from "../../host/lock.ts";
import type { Project } from "../../host/project.ts";
import { readTextFile } from "../../host/text-file.ts";

export const specsFolder = ".trust/specs";

export function specPath(id: string): string {
  return `${specsFolder}/${id}/spec.md`;
}

/** Saves a SPEC under the next number and returns its id. Saving the same text again returns the same id. */
export function saveSpec(project: Project, text: string): Promise<string> {
  refuseLinks(project, specsFolder);

  return withLock(`specs ${project.root}`, async () => {
    const last = specIds(project).at(-1);
    const isReusable = last && [text, ""].includes(readTextFile(join(project.root, specPath(last))) ?? "");
    const id = isReusable ? last : idOf(numberOf(last ?? "") + 1);

    refuseLinks(project, specPath(id));
    const path = join(project.root, specPath(id));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return id;
  });
}

/** `name` is the id in any usual spelling, its number, or the path to the file. */
export function loadSpec(project: Project, name: string): { id: string; text: string } {
  const id = idOf(numberOf(name));
  const text = readTextFile(join(project.root, specPath(id)), specPath(id));
  if (text !== undefined) return { id, text };

  const known = specIds(project);
  const remedy =
    known.length > 0 ? `This project has ${known.join(", ")}.` : 'Make one with `trust plan "REQUEST"`.';
  throw new UsageError(`There is no SPEC named ${name}.`, remedy);
}

/** A cloned project could point one of trust's own paths at any place on the machine. */
export function refuseLinks(project: Project, path: string): void {
  for (let step = path; step !== "."; step = dirname(step)) {
    if (!lstatSync(join(project.root, step), { throwIfNoEntry: false })?.isSymbolicLink()) continue;
    throw new UsageError(`${step} is a link, and trust does not write through links.`, "Remove the link.");
  }
}

function specIds(project: Project): string[] {
  const folder = join(project.root, specsFolder);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => /^SPEC-\d+$/.test(name)).sort((a, b) => numberOf(a) - numberOf(b));
}

function numberOf(name: string): number {
  return Number(/(?:^|spec[-_ ]?)(\d+)(?:\/|$)/i.exec(name)?.[1] ?? 0);
}

function idOf(number: number): string {
  return `SPEC-${String(number).padStart(3, "0")}`;
}
