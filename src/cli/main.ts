import { handle, run, settings } from "@oclif/core";
import { packageRoot } from "../host/package-root.ts";
import { commandFirst } from "./shared-flags.ts";

export async function main(argv: string[]): Promise<void> {
  settings.enableAutoTranspile = false;

  // `trust … | head` closes the pipe early, which is not a fault.
  process.stdout.on("error", () => process.exit());

  await run(commandFirst(argv), packageRoot).catch(handle);
}
