import { stripVTControlCharacters } from "node:util";

/** Text from a user, a model or a sandbox, less anything that would drive the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "");
}

/** Results go to standard output. */
export function printResult(text: string): void {
  clearDetail();
  process.stdout.write(`${printable(text)}\n`);
}

/** Progress and faults go to standard error. */
export function printProgress(text: string): void {
  clearDetail();
  process.stderr.write(`${printable(text)}\n`);
}

let detailIsShown = false;

/** One dim line on a terminal, which whatever is printed next replaces. */
export function printDetail(line: string): void {
  const fitted = printable(line)
    .replaceAll("\t", " ")
    .slice(0, (process.stderr.columns || 80) - 4);
  process.stderr.write(`\r\x1b[K\x1b[2m  ${fitted}\x1b[22m`);
  detailIsShown = true;
}

export function clearDetail(): void {
  if (detailIsShown) process.stderr.write("\r\x1b[K");
  detailIsShown = false;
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
