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

    await projectGraph().use((database) => {
      for (const edges of exportEdges(database, flags["min-confidence"] ?? defaultConfidence)) {
        process.stdout.write(edges.map((edge) => `${JSON.stringify(edge)}\n`).join(""));
      }
    });
  }
}
