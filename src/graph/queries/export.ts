import type { IndexDatabase } from "../store/database.ts";
import type { Edge } from "./schemas.ts";
import { GraphView } from "./view.ts";

/** Every edge of enough confidence, a file at a time, in the order of paths and lines. */
export function* exportEdges(database: IndexDatabase, minConfidence: number): Generator<Edge[]> {
  for (const file of database.column<number>("SELECT id FROM files ORDER BY path")) {
    const view = new GraphView(database, minConfidence);
    yield view.edgesWhere("edge.file = ?", file).map((row) => view.edge(row));
  }
}
