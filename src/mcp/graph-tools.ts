import type { Graph } from "../graph/graph.ts";
import { ask, toolName } from "../graph/queries/query.ts";
import { queries } from "../graph/queries/table.ts";
import type { Tool } from "./tool.ts";

// A query writes only trust's own index, which is a cache outside the project.
const annotations = { readOnlyHint: true, idempotentHint: true, openWorldHint: false };

export function graphTools(graph: Graph): Tool[] {
  return queries.map((query) => ({
    name: toolName(query),
    description: query.description,
    input: query.input,
    output: query.output,
    annotations,
    call: (input) => ask(graph, query, input),
    render: query.render,
  }));
}
