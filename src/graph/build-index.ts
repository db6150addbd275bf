import type { Project } from "../host/project.ts";
import { projectGraph } from "./graph.ts";
import { takeCensus } from "./queries/census.ts";
import type { Census } from "./queries/status.ts";

/** Builds a project's index anew, or with `precise` adds the checker's answers to it. Gives its status. */
export async function buildIndex(project: Project, { precise = false }): Promise<Census> {
  const graph = projectGraph(project);
  if (!precise) await graph.clear();

  return graph.use(async (database) => {
    if (precise) await (await import("./precise/refine.ts")).refine(database, project.root);
    return takeCensus(database);
  });
}
