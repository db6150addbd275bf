import { TrustCommand } from "../cli/trust-command.ts";
import { changesText, install } from "../graph/setup/install.ts";
import { findProject } from "../host/project.ts";

export default class Install extends TrustCommand {
  static override summary = "Set up Claude Code, Codex and AGENTS.md to use trust in this project.";

  async run(): Promise<void> {
    await this.parse(Install);
    this.print({ files: install(findProject()) }, ({ files }) => changesText(files));
  }
}
