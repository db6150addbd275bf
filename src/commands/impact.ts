import { limitFlag, minConfidenceFlag, QueryCommand, symbolArgument } from "../cli/query-command.ts";
import { impact } from "../graph/queries/impact.ts";

export default class Impact extends QueryCommand {
  static override summary = impact.description;
  static override examples = ["trust impact createSession", "trust impact src/session.ts"];
  static override args = { symbol: symbolArgument };
  static override flags = { limit: limitFlag, "min-confidence": minConfidenceFlag };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Impact);
    await this.answer(impact, {
      symbol: args.symbol,
      limit: flags.limit,
      minConfidence: flags["min-confidence"],
    });
  }
}
