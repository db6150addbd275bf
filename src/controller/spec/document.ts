import { stringify } from "yaml";
import { UsageError } from "../../host/errors.ts";
import { YamlFile } from "../config/yaml-file.ts";
import { type Plan, type Structure, structureSchema } from "./plan.ts";

export interface Criterion {
  number: number;
  text: string;
}

/** A SPEC as trust reads it. The agents get its whole `text`, so whatever else the user wrote there counts too. */
export interface Spec extends Structure {
  title: string;
  summary: string;
  criteria: Criterion[];
  text: string;
}

const example = "- AC-1: When a name is empty, the store shall reject it.";

export function renderSpec(plan: Plan, request: string): string {
  const { title, summary, criteria, modules, ...structure } = plan;
  const owned = modules.map(({ name, files, depends_on }) => ({ name, files, depends_on }));

  const blocks = [
    `---\n${stringify({ ...structure, modules: owned })}---`,
    `# ${title}`,
    summary,
    "## Acceptance criteria",
    criteria.map((text, index) => `- AC-${index + 1}: ${text}`).join("\n"),
    "## Modules",
    ...modules.flatMap((module) => [`### ${module.name}`, module.interface.trim()]),
    "## Request",
    request.trim().replace(/^/gm, "> "),
  ];
  return `${blocks.join("\n\n")}\n`;
}

/** `name` is what errors call the file. */
export function parseSpec(name: string, source: string): Spec {
  // The title and the summary go into commit messages, where control characters have no place.
  const text = source
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00a0", " ")
    .replace(/(?![\n\t])\p{Cc}/gu, "");
  const [, opening, header, body] = /^(\s*---[ \t]*\n)(.*?\n)---[ \t]*\n(.*)$/s.exec(text) ?? [];
  if (opening === undefined || header === undefined || body === undefined) {
    throw new UsageError(
      `${name}:1: the SPEC has no header.`,
      "Start it with its YAML header, between two lines of ---.",
    );
  }

  // Blank lines stand in for the opening, so that errors give the file's own line numbers.
  const structure = new YamlFile(name, opening.replace(/[^\n]/g, "") + header).parse(structureSchema);
  const firstLine = text.slice(0, text.length - body.length).split("\n").length;
  const lines = body.replace(/<!--.*?-->/gs, (comment) => comment.replace(/[^\n]/g, "")).split("\n");

  const title = /^# +(.+)/m.exec(body)?.[1]?.trim() ?? structure.name;
  const summary = /^# .*\n\s*([^#\s].*)/m.exec(body)?.[1]?.trim() ?? title;
  return { ...structure, title, summary, criteria: readCriteria(name, lines, firstLine), text };
}

function readCriteria(name: string, lines: string[], firstLine: number): Criterion[] {
  const start = lines.findIndex((line) => /^\s*#+\s*acceptance\s+criteria/i.test(line));
  const level = (line = ""): number => /^\s*(#+)\s/.exec(line)?.[1]?.length ?? Number.POSITIVE_INFINITY;
  const end = lines.findIndex((line, index) => index > start && level(line) <= level(lines[start]));
  const criteria: Criterion[] = [];

  for (const [index, line] of lines.entries()) {
    const refuse = (fault: string, remedy: string): never => {
      throw new UsageError(`${name}:${firstLine + index}: ${fault}`, remedy);
    };
    const isInside = start !== -1 && index > start && (end === -1 || index < end);
    const [, indent, bullet, digits, text = ""] =
      /^(\s*)([-*+•]\s+|\d+[.)]\s+)?(?:\[.\]\s*)?(?:\**AC[-_ ‑–]?(\d+)[*:.)\s–—-]*)?(.*)/i.exec(line) ?? [];
    const previous = criteria.at(-1);

    if (!isInside) {
      if (
        bullet &&
        digits &&
        /\bshall\b/i.test(text) &&
        !criteria.some(({ number }) => number === Number(digits))
      ) {
        refuse(
          `AC-${digits} is outside the criteria.`,
          'Move it under the heading "## Acceptance criteria".',
        );
      }
    } else if (digits) {
      const number = Number(digits);
      if (criteria.some((other) => other.number === number))
        refuse(`AC-${number} appears twice.`, "Give it a free number.");
      criteria.push({ number, text: text.trim() });
    } else if (
      !indent &&
      (bullet || (/\bshall\b/.test(text) && /\bshall\b.*\.$/.test(previous?.text ?? "")))
    ) {
      refuse("this criterion has no number.", `Write it like this:\n${example}`);
    } else if (previous && text && !text.startsWith("#")) {
      previous.text += ` ${text.trim()}`;
    }
  }

  if (criteria.length > 0) return criteria;
  throw new UsageError(
    `${name}: the SPEC has no criteria.`,
    `List them under "## Acceptance criteria":\n${example}`,
  );
}
