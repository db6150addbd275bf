import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { digest } from "./digest.ts";
import { homeFolder } from "./home.ts";

export interface Project {
  root: string;
  isRepository: boolean;
}

/** The project that holds a folder: its git work tree, else the nearest folder with `.trust/`, else itself. */
export function findProject(folder: string = process.cwd()): Project {
  const start = realpathSync(folder);
  const repository = nearestWith(start, ".git");

  if (repository) return { root: repository, isRepository: true };
  return { root: nearestWith(start, ".trust/config.yaml", ".trust/specs") ?? start, isRepository: false };
}

/** Where trust keeps what it knows of a project. It is outside the project, so nothing there can plant a result. */
export function projectFolder(project: Project): string {
  return homeFolder("projects", digest(project.root));
}

export function isHome(folder: string): boolean {
  return existsSync(homedir()) && folder === realpathSync(homedir());
}

function nearestWith(folder: string, ...names: string[]): string | undefined {
  if (names.some((name) => existsSync(join(folder, name)))) return folder;

  const parent = dirname(folder);
  // A repository of dotfiles must not make the whole home folder, with its keys, the project.
  return parent === folder || isHome(parent) ? undefined : nearestWith(parent, ...names);
}
