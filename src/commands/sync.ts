import { TrustCommand } from "../cli/trust-command.ts";
import { projectGraph, type SyncReport } from "../graph/graph.ts";
import { counted } from "../host/units.ts";

export default class Sync extends TrustCommand {
  static override summary = "Bring the code graph up to date. Every query does this first.";

  async run(): Promise<void> {
    await this.parse(Sync);
    this.print(await projectGraph().sync(), asText);
  }
}

function asText({ read, removed, resolved }: SyncReport): string {
  if (read + removed === 0) return "The graph is up to date.";
  return `Read ${counted(read, "file")}, removed ${removed} and resolved ${resolved}.`;
}
