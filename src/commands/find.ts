import { limitFlag, QueryCommand, symbolArgument } from "../cli/query-command.ts";
import { find } from "../graph/queries/find.ts";

export default class Find extends QueryCommand {
  static override summary = find.description;
  static override examples = ["trust find createSession", 'trust find "*Session*"'];
  static override args = { name: symbolArgument };
  static override flags = { limit: limitFlag };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Find);
    await this.answer(find, { name: args.name, limit: flags.limit });
  }
}
