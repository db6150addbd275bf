import { Args } from "@oclif/core";
import { TrustCommand } from "../cli/trust-command.ts";
import { initProject } from "../controller/config/init.ts";

export default class Init extends TrustCommand {
  static override summary = "Write a commented .trust/config.yaml. Every command works without one.";
  static override examples = ["trust init", "trust init my-project"];
  static override args = {
    path: Args.string({
      description: "A folder, which is made if it is missing.",
      default: ".",
      ignoreStdin: true,
    }),
  };

  async run(): Promise<void> {
    const { args } = await this.parse(Init);
    this.print(initProject(args.path), ({ path, created }) =>
      created ? `Wrote ${path}` : `Kept ${path}, which was there.`,
    );
  }
}
