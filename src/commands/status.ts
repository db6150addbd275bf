import { QueryCommand } from "../cli/query-command.ts";
import { status } from "../graph/queries/status.ts";

export default class Status extends QueryCommand {
  static override summary = status.description;

  async run(): Promise<void> {
    await this.parse(Status);
    await this.answer(status, {});
  }
}
