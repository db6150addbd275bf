import { counted } from "../../host/units.ts";
import type { Edge, Flow, Gaps, Omitted, Place, Slice } from "./schemas.ts";

export function placeText({ name, kind, file, line }: Place): string {
  return kind === "module" ? file : `${name}  [${kind}]  ${file}:${line}`;
}

export function evidenceText({ provenance, confidence, evidence }: Edge): string {
  return `[${provenance} ${confidence.toFixed(2)}]  ${evidence.file}:${evidence.line}  ${evidence.text}`;
}

export function hopsText(hops: Edge[]): string[] {
  const start = hops.slice(0, 1).map(({ from }) => placeText(from));
  return [...start, ...hops.flatMap((hop) => [`  ↓ ${hop.kind}  ${evidenceText(hop)}`, placeText(hop.to)])];
}

export function flowText({ steps, confidence }: Flow): string {
  return `${steps.map(({ name }) => name).join(" -> ")}  (${confidence.toFixed(2)})`;
}

export function sliceText({ firstLine, text, omittedLines }: Slice): string[] {
  const lines = text
    .split("\n")
    .map((line, offset) => `${String(firstLine + offset).padStart(5)} | ${line}`.trimEnd());
  return omittedLines > 0 ? [...lines, `      | … ${counted(omittedLines, "more line")}`] : lines;
}

export function gapsText({ unresolvedCalls, skippedFiles }: Gaps): string[] {
  return [
    ...unresolvedCalls.map(
      ({ evidence }) => `unresolved call  ${evidence.file}:${evidence.line}  ${evidence.text}`,
    ),
    ...skippedFiles.map(({ path, reason }) => `not read in full  ${path}: ${reason}`),
  ];
}

export function similarText(names: string[]): string {
  return names.length > 0 ? `Similar names: ${names.join(", ")}.` : "";
}

export function omittedText(omitted: Omitted): string[] {
  const cuts = Object.entries(omitted).map(
    ([list, count]) => `${count} ${list.replace(/[A-Z]/g, " $&").toLowerCase()}`,
  );
  return cuts.length > 0 ? [`Cut to keep this short: ${cuts.join(", ")}.`] : [];
}

/** A heading and its lines, or nothing if there are none. */
export function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? [`## ${heading}`, ...lines] : [];
}

/** Groups of lines, with a blank line between them. */
export function paragraphs(...groups: string[][]): string {
  return groups
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
