import { closeSync, constants, fstatSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { chunkBytes, places } from "../protocol/layout.ts";
import type { Answer, Requests } from "../protocol/messages.ts";

const { O_APPEND, O_CREAT, O_NONBLOCK, O_RDONLY, O_TRUNC, O_WRONLY } = constants;

export function readChunk({ path, offset }: Requests["read"]): [Answer<"read">, Buffer] {
  return withFile(path, O_RDONLY, (file, size) => {
    const chunk = Buffer.allocUnsafe(Math.max(0, Math.min(chunkBytes, size - offset)));
    return [{ size }, chunk.subarray(0, readSync(file, chunk, { position: offset }))];
  });
}

export function writeChunk({ path, append }: Requests["write"], chunk: Buffer): Answer<"write"> {
  mkdirSync(dirname(resolve(places.workspace, path)), { recursive: true });
  withFile(path, O_WRONLY | O_CREAT | (append ? O_APPEND : O_TRUNC), (file) => writeFileSync(file, chunk));
  return {};
}

function withFile<T>(path: string, flags: number, use: (file: number, size: number) => T): T {
  // Without O_NONBLOCK, opening a named pipe would hang the runner.
  const file = openSync(resolve(places.workspace, path), flags | O_NONBLOCK);

  try {
    const status = fstatSync(file);
    if (!status.isFile()) throw Object.assign(new Error(`${path} is not a regular file`), { code: "EISDIR" });
    return use(file, status.size);
  } finally {
    closeSync(file);
  }
}
