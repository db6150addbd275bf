import { Flags } from "@oclif/core";
import { TrustCommand } from "../cli/trust-command.ts";
import { prune } from "../controller/upkeep/prune.ts";
import { counted, formatSize } from "../host/units.ts";

export default class Prune extends TrustCommand {
  static override summary =
    "Remove leftover containers, cached environments, outdated images and unused snapshots.";
  static override description = "Runs, and whatever a running trust is using, are kept.";
  static override examples = ["trust prune", "trust prune --all"];
  static override flags = {
    all: Flags.boolean({ summary: "Also remove the current images, and forget your answers about hosts." }),
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Prune);
    const removed = await prune(flags.all);

    this.print(
      removed,
      ({ containers, images, bytes }) =>
        `Removed ${counted(containers, "container")} and ${counted(images.length, "image")}, and freed ${formatSize(bytes)}.`,
    );
  }
}
