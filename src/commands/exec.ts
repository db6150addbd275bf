import { Args } from "@oclif/core";
import { terminalAttendant } from "../cli/attendant.ts";
import { commandOutput } from "../cli/command-output.ts";
import { interruption } from "../cli/interruption.ts";
import { durationFlag } from "../cli/quantity-flags.ts";
import { printProgress } from "../cli/terminal.ts";
import { TrustCommand } from "../cli/trust-command.ts";
import { execInSandbox } from "../controller/exec.ts";
import { openWorkplace } from "../controller/workplace.ts";

const timeoutStatus = 124;

export default class Exec extends TrustCommand {
  static override summary = "Run a command in a sandbox that holds this project and its dependencies.";
  static override description =
    "It has no network and no input. Its changes are discarded, and its status is trust's.";
  static override usage = "exec [--timeout SECONDS] -- COMMAND...";
  static override examples = [
    "trust exec -- npm test",
    "trust exec --timeout 60 -- sh -c 'pytest -q | tail'",
  ];
  static override strict = false;
  static override args = {
    command: Args.string({ required: true, ignoreStdin: true, description: "The command." }),
  };
  static override flags = {
    timeout: durationFlag({ summary: "Stop after this long (default: sandbox.limits.time)." }),
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Exec);
    const result = await execInSandbox(await openWorkplace(terminalAttendant(flags)), {
      command: argv.map(String),
      timeoutSeconds: flags.timeout,
      onOutput: flags.json ? undefined : commandOutput(),
      signal: interruption(),
    });

    if (flags.json) this.print(result, String);
    if (result.outcome === "timeout") printProgress("The command ran out of time. --timeout gives it more.");
    if (result.outcome === "out_of_memory")
      printProgress("The command ran out of memory. Raise sandbox.limits.memory.");
    process.exitCode = result.outcome === "timeout" ? timeoutStatus : result.status;
  }
}
