import { Errors, Flags } from "@oclif/core";
import { parseDuration } from "../host/units.ts";

/** In seconds. */
export const durationFlag = Flags.custom<number>({
  helpValue: "SECONDS",
  async parse(text: string): Promise<number> {
    const seconds = parseDuration(text);
    if (seconds && seconds <= 500 * 3600) return seconds;
    throw new Errors.CLIError(`Expected seconds, or a time such as 10m or 2h (up to 500h), but got ${text}`);
  },
});
