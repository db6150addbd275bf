import { Args, Flags } from "@oclif/core";
import { limitFlags, PipelineCommand } from "../cli/pipeline-command.ts";
import { develop } from "../controller/develop.ts";
import { UsageError } from "../host/errors.ts";

export default class Develop extends PipelineCommand {
  static override summary = "Turn a request into tested code on a new branch.";
  static override examples = [
    'trust develop "Build a URL shortener with click tracking"',
    'trust develop -p ollama --max-time 30m "Add a --verbose flag"',
  ];
  static override args = { request: Args.string({ description: "What to build.", ignoreStdin: true }) };
  static override flags = {
    ...limitFlags,
    record: Flags.string({
      helpValue: "DIR",
      summary: "Save the request and the model's replies.",
      exclusive: ["replay"],
    }),
    replay: Flags.string({ helpValue: "DIR", summary: "Take the request and the replies from a recording." }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Develop);
    const { record, replay } = flags;
    if (replay && args.request)
      throw new UsageError("A recording holds its own request.", "Give a request or --replay, not both.");

    await this.follow(flags, (workplace, choices, observer) =>
      develop(workplace, { ...choices, request: args.request, record, replay }, observer),
    );
  }
}
