import { readFileSync } from "node:fs";
import { codeOf, messageOf, UsageError } from "./errors.ts";

/** A text file that a user wrote, or undefined when there is none. `name` is what errors call it. */
export function readTextFile(path: string, name: string = path): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return undefined;
    if (codeOf(cause) === "ERR_ENCODING_INVALID_ENCODED_DATA") {
      throw new UsageError(`${name} is not UTF-8 text.`, "Save it as UTF-8.", { cause });
    }
    throw new UsageError(`Cannot read ${name}: ${messageOf(cause)}`, "Check the file and its permissions.", {
      cause,
    });
  }
}
