import { Args } from "@oclif/core";
import { minConfidenceFlag, QueryCommand } from "../cli/query-command.ts";
import { trace } from "../graph/queries/trace.ts";

export default class Trace extends QueryCommand {
  static override summary = trace.description;
  static override examples = ["trust trace loginHandler createSession"];
  static override args = {
    from: Args.string({
      ignoreStdin: true,
      required: true,
      description: "The symbol or route to start from.",
    }),
    to: Args.string({ ignoreStdin: true, required: true, description: "The symbol to reach." }),
  };
  static override flags = { "min-confidence": minConfidenceFlag };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Trace);
    await this.answer(trace, { from: args.from, to: args.to, minConfidence: flags["min-confidence"] });
  }
}
