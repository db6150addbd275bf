import { Args } from "@oclif/core";
import { limitFlags, PipelineCommand } from "../cli/pipeline-command.ts";
import { develop } from "../controller/develop.ts";

export default class Plan extends PipelineCommand {
  static override summary = "Turn a request into a SPEC that you can edit before `trust run` builds it.";
  static override examples = ['trust plan "Build a REST API for tasks, on SQLite"'];
  static override args = {
    request: Args.string({ description: "What to plan.", required: true, ignoreStdin: true }),
  };
  static override flags = limitFlags;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Plan);
    await this.follow(flags, (workplace, choices, observer) =>
      develop(workplace, { ...choices, request: args.request, planOnly: true }, observer),
    );
  }
}
