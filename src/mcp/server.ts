import { McpServer } from "@modelcontextprotocol/server";
import { type Graph, projectGraph } from "../graph/graph.ts";
import type { Project } from "../host/project.ts";
import { graphTools } from "./graph-tools.ts";
import { registerTool, type Tool } from "./tool.ts";

export interface Served {
  project: Project;
  graph: Graph;
}

/** Each row gives one group of tools. */
const toolGroups: ((served: Served) => Tool[])[] = [({ graph }) => graphTools(graph)];

const instructions =
  "A code graph of this project, synced before every answer. Start with trust_explain for a question, " +
  "and call trust_impact before changing a symbol. Each edge comes with its source line and a confidence.";

/** A server for one connection, on any transport. */
export function createServer(
  project: Project,
  version: string,
  graph: Graph = projectGraph(project),
): McpServer {
  const server = new McpServer({ name: "trust", version }, { instructions });

  for (const tool of toolGroups.flatMap((group) => group({ project, graph }))) registerTool(server, tool);
  return server;
}
