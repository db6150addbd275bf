import { Flags } from "@oclif/core";
import { TrustCommand } from "../../cli/trust-command.ts";
import { buildIndex } from "../../graph/build-index.ts";
import { censusText } from "../../graph/queries/census.ts";
import { findProject } from "../../host/project.ts";

// oclif names a command in `index.ts` after its folder, so this one needs a folder called `index`.
export default class Index extends TrustCommand {
  static override summary = "Build the code graph anew. Queries do this by themselves when there is none.";
  static override flags = {
    precise: Flags.boolean({
      summary: "Keep the graph, and add the TypeScript checker's answers to the files that lack them.",
    }),
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Index);
    this.print(await buildIndex(findProject(), flags), censusText);
  }
}
