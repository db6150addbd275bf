import type * as z from "zod";
import type { Project } from "../host/project.ts";
import { projectGraph } from "./graph.ts";
import { status } from "./queries/status.ts";

/** Builds a project's index anew, or with `precise` adds the checker's answers to it. Gives its status. */
export async function buildIndex(
  project: Project,
  { precise = false },
): Promise<z.output<typeof status.output>> {
  const graph = projectGraph(project);
  if (!precise) await graph.clear();

  return graph.use(async (database) => {
    if (precise) await (await import("./precise/refine.ts")).refine(database, project.root);
    return status.run(database, {});
  });
}
