import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, UsageError } from "../../host/errors.ts";
import { headerPath, manifestsPath, outline, replyPath } from "./format.ts";
import type { Tape } from "./tape.ts";

export function startRecording(folder: string, request: string): void {
  try {
    if (existsSync(folder) && readdirSync(folder).length > 0) throw new Error("it is not empty");
    saveJson(headerPath(folder), { format: 1, request });
  } catch (cause) {
    throw new UsageError(
      `Cannot record into ${folder}: ${messageOf(cause)}.`,
      "Give --record a new folder.",
      { cause },
    );
  }
}

/** Saves what passes through `live`. */
export function recordingTape(folder: string, live: Tape): Tape {
  return {
    async complete(request) {
      const reply = await live.complete(request);
      // The provider's own parts mean something only to that provider.
      saveJson(replyPath(folder, request.turn), {
        after: outline(request),
        reply: { ...reply, native: undefined },
      });
      return reply;
    },

    async manifests(key, resolve) {
      const manifests = await live.manifests(key, resolve);
      for (const { path, content } of manifests) save(join(manifestsPath(folder, key), path), content);
      return manifests;
    },
  };
}

function saveJson(path: string, value: unknown): void {
  save(path, `${JSON.stringify(value, null, 2)}\n`);
}

function save(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
