import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { Errors } from "@oclif/core";
import { exitCodes, UsageError } from "../host/errors.ts";

/** Reads a secret: at a prompt that shows nothing on a terminal, else from standard input. */
export function readSecret(prompt: string, { headless }: { headless: boolean }): Promise<string> {
  if (!process.stdin.isTTY) return text(process.stdin);
  if (headless) throw new UsageError("--headless asks no questions.", "Pipe the key to standard input.");

  // Readline turns the terminal's echo off, and its own goes nowhere.
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  process.stderr.write(prompt);

  return new Promise<string>((resolve, reject) => {
    terminal.on("line", (line) => line.trim() && resolve(line));
    terminal.once("close", () => resolve(""));
    terminal.once("SIGINT", () => reject(new Errors.ExitError(exitCodes.interrupted)));
  }).finally(() => {
    terminal.close();
    process.stderr.write("\n");
  });
}
