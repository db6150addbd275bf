import { TrustCommand } from "../cli/trust-command.ts";

export default class Languages extends TrustCommand {
  static override summary = "List the supported languages, and those found in this project.";

  async run(): Promise<void> {
    await this.parse(Languages);
  }
}
