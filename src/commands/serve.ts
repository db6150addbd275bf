import { Flags } from "@oclif/core";
import { printProgress } from "../cli/terminal.ts";
import { TrustCommand } from "../cli/trust-command.ts";
import { messageOf, UsageError } from "../host/errors.ts";
import { findProject } from "../host/project.ts";
import { serveOverStdio } from "../mcp/stdio.ts";

export default class Serve extends TrustCommand {
  static override summary = "Serve this project's tools to a coding agent.";
  static override examples = ["trust serve --mcp"];
  static override flags = {
    mcp: Flags.boolean({ summary: "Speak the Model Context Protocol on standard input and output." }),
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Serve);
    if (!flags.mcp) throw new UsageError("`trust serve` needs a protocol.", "Run `trust serve --mcp`.");

    await serveOverStdio(findProject(), this.config.version, (error) =>
      printProgress(`trust: ${messageOf(error)}`),
    );
  }
}
