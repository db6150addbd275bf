import { limitFlag, minConfidenceFlag, QueryCommand, symbolArgument } from "../cli/query-command.ts";
import { show } from "../graph/queries/show.ts";

export default class Show extends QueryCommand {
  static override summary = show.description;
  static override examples = ["trust show SessionStore.create", "trust show src/auth.ts:12"];
  static override args = { symbol: symbolArgument };
  static override flags = { limit: limitFlag, "min-confidence": minConfidenceFlag };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Show);
    await this.answer(show, {
      symbol: args.symbol,
      limit: flags.limit,
      minConfidence: flags["min-confidence"],
    });
  }
}
