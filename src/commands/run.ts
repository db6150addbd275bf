import { Args } from "@oclif/core";
import { limitFlags, PipelineCommand } from "../cli/pipeline-command.ts";
import { runSpec } from "../controller/develop.ts";

export default class Run extends PipelineCommand {
  static override summary = "Build a saved SPEC, with your edits.";
  static override examples = ["trust run SPEC-001"];
  static override args = {
    spec: Args.string({ description: "The SPEC's id.", required: true, ignoreStdin: true }),
  };
  static override flags = limitFlags;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Run);
    await this.follow(flags, (workplace, choices, observer) =>
      runSpec(workplace, args.spec, choices, observer),
    );
  }
}
