import { StringDecoder } from "node:string_decoder";
import type { OutputSink } from "../controller/sandbox/channel.ts";
import { clearDetail, printable } from "./terminal.ts";

/** Passes a command's output on. A pipe or a file gets its exact bytes, and a terminal gets only its text. */
export function commandOutput(): OutputSink {
  const decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };

  return (name, chunk) => {
    const stream = process[name];
    if (stream.isTTY) clearDetail();

    const output = stream.isTTY ? printable(decoders[name].write(chunk)) : chunk;
    return new Promise((written) => stream.write(output, () => written()));
  };
}
