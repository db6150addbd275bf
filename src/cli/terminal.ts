import { stripVTControlCharacters } from "node:util";

/** Text from a user, a model or a sandbox, less anything that would drive the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "");
}

/** Results go to standard output. */
export function printResult(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** Progress and faults go to standard error. */
export function printProgress(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** Rows as aligned columns. */
export function table(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }

  const line = (row: string[]): string =>
    row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}
