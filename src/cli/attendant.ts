import { createInterface } from "node:readline/promises";
import type { Attendant } from "../controller/sandbox/context.ts";
import { clearDetail, printable, printDetail, printProgress } from "./terminal.ts";

const quietMs = 15_000;

/** Shows progress on standard error. It asks questions only when a person is at a terminal. */
export function terminalAttendant(flags: { headless: boolean; json: boolean }): Attendant {
  const isLive = process.stderr.isTTY && !flags.headless;
  let lastShown = performance.now();

  return {
    notice(text: string): void {
      lastShown = performance.now();
      printProgress(text);
    },

    detail(text: string): void {
      const line = printable(text.replaceAll("\r", "\n")).trim().split("\n").at(-1)?.trim();
      if (!line) return;

      // A log gets a line now and then, to show that long work is alive.
      if (isLive) printDetail(line);
      else if (performance.now() - lastShown > quietMs) this.notice(`  ${line.slice(0, 120)}`);
    },

    confirm: isLive && process.stdin.isTTY && !flags.json ? confirm : undefined,
  };
}

async function confirm(question: string): Promise<boolean> {
  clearDetail();
  // Without `terminal`, Ctrl+C stays a signal and the end of input means no.
  const lines = createInterface({ input: process.stdin, terminal: false });
  process.stderr.write(`${printable(question)} [y/N] `);

  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^y(es)?$/i.test(value.trim());
}
