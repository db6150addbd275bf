import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, UsageError } from "../../host/errors.ts";
import { findProject, type Project } from "../../host/project.ts";
import { refuseLinks } from "../spec/spec-files.ts";
import { projectConfigPath } from "./policy.ts";
import template from "./template.yaml?raw";

/** Gives the project that holds `folder` a configuration file, unless it has one. */
export function initProject(folder: string): { project: Project; path: string; created: boolean } {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (cause) {
    throw new UsageError(`Cannot make the folder ${folder}: ${messageOf(cause)}`, "Give another path.", {
      cause,
    });
  }

  const project = findProject(folder);
  const path = join(project.root, projectConfigPath);
  if (existsSync(path)) return { project, path, created: false };

  refuseLinks(project, projectConfigPath);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, template);
  return { project, path, created: true };
}
