import { Args } from "@oclif/core";
import { limitFlag, QueryCommand } from "../cli/query-command.ts";
import { files } from "../graph/queries/files.ts";

export default class Files extends QueryCommand {
  static override summary = files.description;
  static override args = {
    under: Args.string({ ignoreStdin: true, description: "Only this folder, relative to the project." }),
  };
  static override flags = { limit: limitFlag };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Files);
    await this.answer(files, { under: args.under, limit: flags.limit });
  }
}
