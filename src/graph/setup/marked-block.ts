/** The lines that open and close trust's part of a file. */
export interface Markers {
  start: string;
  end: string;
}

export const hashMarkers: Markers = { start: "# trust:start", end: "# trust:end" };

export function lineEndingOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

/** Puts the block where it was, or else at the end. `withoutBlock` gives back the text exactly. */
export function withBlock(text: string, markers: Markers, body: string): string {
  const newline = lineEndingOf(text);
  const block = [markers.start, ...body.trimEnd().split("\n"), markers.end].join(newline);
  const span = blockIn(text, markers);

  if (span) return text.slice(0, span.start) + block + text.slice(span.end);
  if (text === "") return block + newline;
  return text.endsWith("\n") ? text + newline + block + newline : text + newline + newline + block;
}

export function withoutBlock(text: string, markers: Markers): string {
  const span = blockIn(text, markers);
  if (!span) return text;

  const before = text.slice(0, span.start);
  const after = text.slice(span.end);
  if (after === "") return before.replace(/(\r?\n){1,2}$/, "");
  return before.replace(/(?<=\n)\r?\n$/, "") + after.replace(/^\r?\n/, "");
}

function blockIn(text: string, { start, end }: Markers): { start: number; end: number } | undefined {
  const from = markerAt(text, start, 0);
  if (from === -1) return undefined;

  const to = markerAt(text, end, from);
  if (to === -1) throw new SyntaxError(`it has "${start}" with no "${end}" after it`);
  return { start: from, end: to + end.length };
}

/** A marker counts only on a line of its own, since the user's prose may quote it. */
function markerAt(text: string, marker: string, from: number): number {
  const pattern = new RegExp(`(?<=^[ \\t]*)${marker}(?=[ \\t]*$)`, "gm");
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? -1;
}
