import { handle, run, settings } from "@oclif/core";
import { codeOf, exitCodes } from "../host/errors.ts";
import { packageRoot } from "../host/package-root.ts";
import { commandFirst } from "./shared-flags.ts";

export async function main(argv: string[]): Promise<void> {
  settings.enableAutoTranspile = false;

  // `trust … | head` closes the pipe early. That needs no message, but work that it cuts short is no success.
  process.stdout.on("error", (error) =>
    process.exit(process.exitCode ?? (codeOf(error) === "EPIPE" ? 141 : exitCodes.noAnswer)),
  );

  await run(commandFirst(argv), packageRoot).catch(handle);
}
