import { Args, Flags } from "@oclif/core";
import { TrustCommand } from "../cli/trust-command.ts";
import { initProject } from "../controller/config/init.ts";
import { type HookChange, installGitHooks } from "../graph/setup/git-hooks.ts";

export default class Init extends TrustCommand {
  static override summary = "Write a commented .trust/config.yaml. Every command works without one.";
  static override examples = ["trust init", "trust init my-project", "trust init --git-hooks"];
  static override args = {
    path: Args.string({
      description: "A folder, which is made if it is missing.",
      default: ".",
      ignoreStdin: true,
    }),
  };
  static override flags = {
    "git-hooks": Flags.boolean({
      summary: "Also sync the code graph after each commit, merge and checkout.",
    }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Init);
    const { project, path, created } = initProject(args.path);
    const hooks = flags["git-hooks"] ? await installGitHooks(project) : [];

    const configuration = created ? `Wrote ${path}` : `Kept ${path}, which was there.`;
    this.print({ path, created, hooks }, () => [configuration, ...hooks.map(describeHook)].join("\n"));
  }
}

function describeHook({ path, action, reason }: HookChange): string {
  return `${path}: ${action}${reason ? ` (${reason})` : ""}`;
}
