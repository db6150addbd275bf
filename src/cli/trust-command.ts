import { Command, Errors } from "@oclif/core";
import { DiskFullError, meansDiskFull } from "../host/disk.ts";
import { codeOf, exitCodes, messageOf, TrustError, UsageError } from "../host/errors.ts";
import { sharedFlags } from "./shared-flags.ts";
import { printProgress, printResult } from "./terminal.ts";

/** What every command shares: the global flags, one way to print a result, and one way to report a fault. */
export abstract class TrustCommand extends Command {
  static override baseFlags = sharedFlags;

  /** Prints a result as JSON under `--json`, and otherwise as text. */
  protected print<T>(result: T, asText: (result: T) => string): void {
    if (this.wantsJson()) process.stdout.write(`${JSON.stringify(result, null, 2)}\n`);
    else printResult(asText(result));
  }

  protected override async catch(error: unknown): Promise<void> {
    if (error instanceof Errors.ExitError) throw error;

    const { name, message, remedy, exitCode } = this.named(error);
    printProgress(remedy ? `Error: ${message}\n${remedy}` : message);
    if (this.wantsJson()) this.print({ error: { name, message, remedy } }, String);
    process.exitCode = exitCode;
  }

  private wantsJson(): boolean {
    const end = this.argv.indexOf("--");
    return this.argv.slice(0, end === -1 ? undefined : end).includes("--json");
  }

  private named(error: unknown): Pick<TrustError, "name" | "message" | "remedy" | "exitCode"> {
    if (error instanceof TrustError) return error;

    if (error instanceof Errors.CLIError) {
      const message = error.message.replace(/\nSee more help with --help$/, "");
      return new UsageError(message, `See \`trust ${this.id?.replaceAll(":", " ")} --help\`.`);
    }
    if (meansDiskFull(messageOf(error)) || codeOf(error) === "SQLITE_IOERR_SHMSIZE")
      return new DiskFullError("The disk");

    const remedy = `This is a bug in trust. Please report it, with this trace:\n${(error as Error).stack}`;
    return { name: "InternalError", message: messageOf(error), remedy, exitCode: exitCodes.noAnswer };
  }
}
