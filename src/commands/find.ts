import { Args } from "@oclif/core";
import { limitFlag, QueryCommand } from "../cli/query-command.ts";
import { find } from "../graph/queries/find.ts";

export default class Find extends QueryCommand {
  static override summary = find.description;
  static override examples = ["trust find createSession", 'trust find "*Session*"'];
  static override args = {
    name: Args.string({
      required: true,
      description: "A name, Class.method, FILE:NAME, FILE:LINE or a file's path.",
    }),
  };
  static override flags = { limit: limitFlag };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Find);
    await this.answer(find, { name: args.name, limit: flags.limit });
  }
}
