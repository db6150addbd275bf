import { finished } from "node:stream/promises";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { projectGraph } from "../graph/graph.ts";
import { keepInSync } from "../graph/watch.ts";
import type { Project } from "../host/project.ts";
import { createServer } from "./server.ts";

/** Serves until the client closes standard input. Standard output carries only the protocol. */
export async function serveOverStdio(
  project: Project,
  version: string,
  report: (error: unknown) => void,
): Promise<void> {
  const graph = projectGraph(project);
  serveStdio(() => createServer(project, version, graph));

  using _watch = keepInSync(graph, project.root, report);
  await finished(process.stdin).catch(report);
}
