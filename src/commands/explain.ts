import { Args } from "@oclif/core";
import { minConfidenceFlag, QueryCommand } from "../cli/query-command.ts";
import { explain } from "../graph/queries/explain.ts";

export default class Explain extends QueryCommand {
  static override summary = explain.description;
  static override examples = ['trust explain "how does login create a session"'];
  static override args = {
    question: Args.string({ ignoreStdin: true, required: true, description: "The question, in quotes." }),
  };
  static override flags = { "min-confidence": minConfidenceFlag };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Explain);
    await this.answer(explain, { question: args.question, minConfidence: flags["min-confidence"] });
  }
}
