import { Args } from "@oclif/core";
import { terminalAttendant } from "../cli/attendant.ts";
import { TrustCommand } from "../cli/trust-command.ts";
import { applyRun } from "../controller/history.ts";
import { openWorkplace } from "../controller/workplace.ts";
import { counted } from "../host/units.ts";

export default class Apply extends TrustCommand {
  static override summary = "Bring a run's changes into the working tree.";
  static override description = "It changes nothing if that would overwrite an uncommitted or ignored file.";
  static override examples = ["trust apply", "trust apply 3f9a"];
  static override args = {
    run: Args.string({ description: "The run. By default, the newest that succeeded.", ignoreStdin: true }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Apply);
    const applied = await applyRun(await openWorkplace(terminalAttendant(flags)), args.run);

    this.print(applied, ({ run, status, files }) => {
      if (files.length === 0) return `The working tree has run ${run} already.`;

      const warning = status === "succeeded" ? "" : ", which failed";
      return [
        `Changed ${counted(files.length, "file")} from run ${run}${warning}:`,
        ...files.map((file) => `  ${file}`),
      ].join("\n");
    });
  }
}
