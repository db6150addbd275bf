import { minConfidenceFlag } from "../cli/query-command.ts";
import { TrustCommand } from "../cli/trust-command.ts";
import { defaultConfidence } from "../graph/edges.ts";
import { projectGraph } from "../graph/graph.ts";
import { exportEdges } from "../graph/queries/export.ts";

export default class Export extends TrustCommand {
  static override summary = "Print every edge of the code graph as JSON Lines.";
  static override flags = { "min-confidence": minConfidenceFlag };

  async run(): Promise<void> {
    const { flags } = await this.parse(Export);

    const least = flags["min-confidence"] ?? defaultConfidence;

    // Printing waits until the index is free again, since a slow reader would hold up every other query.
    const chunks = await projectGraph().use((database) =>
      Array.from(exportEdges(database, least), jsonLines),
    );
    for (const chunk of chunks) process.stdout.write(chunk);
  }
}

function jsonLines(values: unknown[]): Buffer {
  return Buffer.from(values.map((value) => `${JSON.stringify(value)}\n`).join(""));
}
