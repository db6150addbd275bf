import { Flags } from "@oclif/core";
import type { Driven, Observer } from "../controller/pipeline/drive.ts";
import type { Choices } from "../controller/pipeline/state.ts";
import { openWorkplace, type Workplace } from "../controller/workplace.ts";
import { exitCodes } from "../host/errors.ts";
import { terminalAttendant } from "./attendant.ts";
import { interruption } from "./interruption.ts";
import { durationFlag } from "./quantity-flags.ts";
import { describeEvent, describeResult } from "./run-report.ts";
import { printProgress } from "./terminal.ts";
import { TrustCommand } from "./trust-command.ts";

export const limitFlags = {
  "max-tokens": Flags.integer({ min: 1, summary: "Stop once the run has used this many tokens." }),
  "max-time": durationFlag({
    helpValue: "TIME",
    summary: "Stop once the run has taken this long, such as 30m.",
  }),
};

interface PipelineFlags extends Pick<Choices, "provider" | "model"> {
  headless: boolean;
  json: boolean;
  "max-tokens"?: number;
  "max-time"?: number;
}

/** A command that drives a run: it shows the progress, prints the result and sets the exit status. */
export abstract class PipelineCommand extends TrustCommand {
  protected async follow(
    flags: PipelineFlags,
    start: (workplace: Workplace, choices: Choices, observer: Observer) => Promise<Driven>,
  ): Promise<void> {
    const attendant = terminalAttendant(flags);
    const { provider, model, "max-tokens": maxTokens, "max-time": maxSeconds } = flags;
    const observer: Observer = {
      signal: interruption(),
      onEvent(event) {
        const line = describeEvent(event);
        if (line) attendant.notice(line);
      },
    };

    const { result, fault } = await start(
      await openWorkplace(attendant),
      { provider, model, maxTokens, maxSeconds },
      observer,
    );
    printProgress(flags.json && result.reason ? result.reason : "");
    this.print(result, describeResult);
    process.exitCode = fault?.exitCode ?? (result.status === "succeeded" ? 0 : exitCodes.no);
  }
}
