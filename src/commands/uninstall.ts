import { TrustCommand } from "../cli/trust-command.ts";
import { removeGitHooks } from "../graph/setup/git-hooks.ts";
import { changesText, uninstall } from "../graph/setup/install.ts";
import { findProject } from "../host/project.ts";

export default class Uninstall extends TrustCommand {
  static override summary = "Take trust out of this project's agent settings, AGENTS.md and git hooks.";

  async run(): Promise<void> {
    await this.parse(Uninstall);

    const project = findProject();
    const files = [...uninstall(project), ...(await removeGitHooks(project))];
    this.print({ files }, () => changesText(files));
  }
}
