import { Args } from "@oclif/core";
import { limitFlag, minConfidenceFlag, QueryCommand } from "../cli/query-command.ts";
import { routes } from "../graph/queries/routes.ts";

export default class Routes extends QueryCommand {
  static override summary = routes.description;
  static override args = {
    containing: Args.string({
      ignoreStdin: true,
      description: "Only routes whose method and path hold this text.",
    }),
  };
  static override flags = { limit: limitFlag, "min-confidence": minConfidenceFlag };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Routes);
    await this.answer(routes, {
      containing: args.containing,
      limit: flags.limit,
      minConfidence: flags["min-confidence"],
    });
  }
}
