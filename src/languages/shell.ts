/** Words for a shell script, each one a single argument whatever it holds. */
export function shellWords(...words: string[]): string {
  return words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ");
}
