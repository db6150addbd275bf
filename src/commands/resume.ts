import { Args } from "@oclif/core";
import { limitFlags, PipelineCommand } from "../cli/pipeline-command.ts";
import { resume } from "../controller/develop.ts";

export default class Resume extends PipelineCommand {
  static override summary = "Continue a run that was interrupted, or that reached a limit.";
  static override examples = ["trust resume", "trust resume 3f9a --max-tokens 2000000"];
  static override args = {
    run: Args.string({ description: "The run. By default, the newest that can go on.", ignoreStdin: true }),
  };
  static override flags = limitFlags;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Resume);
    await this.follow(flags, (workplace, choices, observer) =>
      resume(workplace, args.run, choices, observer),
    );
  }
}
