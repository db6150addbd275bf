import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import { InfrastructureError, messageOf, UsageError } from "../../host/errors.ts";
import { readTextFile } from "../../host/text-file.ts";
import { profiles } from "../../languages/profiles.ts";
import { entrySchema, headerPath, headerSchema, manifestsPath, outline, replyPath } from "./format.ts";
import type { Tape } from "./tape.ts";

export class ReplayDivergedError extends InfrastructureError {
  override readonly name = "ReplayDivergedError";

  constructor(detail: string) {
    super(
      `The replay has diverged from the recording: ${detail}`,
      "Replay it in an empty folder, or record it again.",
    );
  }
}

const manifestNames = new Set(
  profiles.flatMap(({ toolchain }) => [toolchain.manifest, ...toolchain.dependencyLists]),
);

export function recordedRequest(folder: string): string {
  const header = load(headerPath(folder), headerSchema);
  if (header) return header.request;
  throw new UsageError(
    `${folder} holds no recording.`,
    "Give --replay a folder that `trust develop --record` made.",
  );
}

export function replayTape(folder: string): Tape {
  return {
    async complete(request) {
      const path = replyPath(folder, request.turn);
      const entry = load(path, entrySchema);
      if (!entry) throw new ReplayDivergedError(`it has no reply ${basename(path)}.`);

      const [recorded, live] = [entry.after.join(", "), outline(request).join(", ")];
      if (recorded === live) return entry.reply;
      throw new ReplayDivergedError(
        `${basename(path)} answered "${recorded}", but this time it was "${live}".`,
      );
    },

    finish(visits) {
      const unheard = readdirSync(join(folder, "replies")).find((name) => {
        const [, stage = "", attempt] = name.split(".");
        return Number(attempt) > (visits[stage] ?? 0);
      });
      if (unheard) throw new ReplayDivergedError(`the run ended without asking for ${unheard}.`);
    },

    async manifests(key, resolve) {
      // An addition that failed left nothing, and is tried again to fail the same way.
      const place = manifestsPath(folder, key);
      if (!existsSync(place)) return resolve();

      const names = [...manifestNames].filter((name) =>
        lstatSync(join(place, name), { throwIfNoEntry: false })?.isFile(),
      );
      return names.map((path) => ({ path, content: readFileSync(join(place, path)) }));
    },
  };
}

function load<T>(path: string, schema: z.ZodType<T>): T | undefined {
  const text = readTextFile(path);

  try {
    return text === undefined ? undefined : schema.parse(JSON.parse(text));
  } catch (cause) {
    const fault = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause);
    throw new UsageError(
      `${path} is not part of a recording:\n${fault}`,
      "Restore the file, or record again.",
      { cause },
    );
  }
}
