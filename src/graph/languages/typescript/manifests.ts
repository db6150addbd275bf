import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { Lines } from "../../extract/lines.ts";

export type Json = Record<string, unknown>;

/** Reads a tsconfig.json or a package.json, with comments and trailing commas. */
export function parseManifest(text: string): Json {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });

  const [error] = errors;
  if (error)
    throw new Error(`${printParseErrorCode(error.error)} at line ${new Lines(text).lineAt(error.offset)}`);
  return asObject(value);
}

export function asObject(value: unknown): Json {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Json) : {};
}

/** Every string in a value, in order: one path, a list of them, or a tree of export conditions. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** The targets of the key that fits a name best, in a table such as `paths` or `exports`, where `*` is any text. */
export function matchPattern(table: Json, name: string): string[] {
  if (Object.hasOwn(table, name)) return stringsIn(table[name]);

  const patterns = Object.keys(table)
    .filter((key) => key.includes("*"))
    .sort((a, b) => b.indexOf("*") - a.indexOf("*"));

  for (const pattern of patterns) {
    const [prefix = "", suffix = ""] = pattern.split("*");
    if (!name.startsWith(prefix) || !name.slice(prefix.length).endsWith(suffix)) continue;

    const matched = name.slice(prefix.length, name.length - suffix.length);
    return stringsIn(table[pattern]).map((target) => target.replaceAll("*", () => matched));
  }
  return [];
}
