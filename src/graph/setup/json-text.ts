import { isDeepStrictEqual } from "node:util";
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { Lines } from "../extract/lines.ts";
import { lineEndingOf } from "./marked-block.ts";

// These edits splice text. The library's own `modify` would lay out the neighbouring entries anew.

/** The text with a property set, unless it is there already. */
export function withProperty(text: string, path: string[], value: unknown): string {
  if (nodeAt(text, path)) return text;

  const parentPath = path.slice(0, -1);
  const name = path.at(-1) as string;
  const parent = nodeAt(text, parentPath);
  if (!parent) return withProperty(text, parentPath, { [name]: value });

  return append(text, expect(parent, "object", parentPath), `${JSON.stringify(name)}: `, value);
}

/** The text with these items in a list. */
export function withItems(text: string, path: string[], items: unknown[]): string {
  if (!nodeAt(text, path)) return withProperty(text, path, items);

  return items.reduce<string>((edited, item) => {
    const list = expect(nodeAt(edited, path) as Node, "array", path);
    return itemIn(list, item) ? edited : append(edited, list, "", item);
  }, text);
}

/** The text less a property, if that still has this value. */
export function withoutValue(text: string, path: string[], value: unknown): string {
  const node = nodeAt(text, path);
  return node && holds(node, value) ? withoutProperty(text, path) : text;
}

function withoutProperty(text: string, path: string[]): string {
  const property = nodeAt(text, path)?.parent;
  return property ? withoutEmpty(remove(text, property), path.slice(0, -1)) : text;
}

export function withoutItems(text: string, path: string[], items: unknown[]): string {
  const edited = items.reduce<string>((current, item) => {
    const found = itemIn(nodeAt(current, path), item);
    return found ? remove(current, found) : current;
  }, text);
  return edited === text ? text : withoutEmpty(edited, path);
}

function withoutEmpty(text: string, path: string[]): string {
  const node = nodeAt(text, path);
  const isEmpty = node && /^.\s*.$/s.test(text.slice(node.offset, node.offset + node.length));
  return isEmpty && path.length > 0 ? withoutProperty(text, path) : text;
}

function nodeAt(text: string, path: string[]): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });

  const [error] = errors;
  if (error)
    throw new SyntaxError(
      `${printParseErrorCode(error.error)} at line ${new Lines(text).lineAt(error.offset)}`,
    );
  return root && findNodeAtLocation(root, path);
}

function expect(node: Node, type: "object" | "array", path: string[]): Node {
  if (node.type !== type) throw new SyntaxError(`${path.join(".") || "its content"} is not an ${type}`);
  return node;
}

function itemIn(list: Node | undefined, item: unknown): Node | undefined {
  return list?.children?.find((child) => holds(child, item));
}

function holds(node: Node, value: unknown): boolean {
  return isDeepStrictEqual(structuredClone(getNodeValue(node)), value);
}

/** Adds an entry after the container's last, laid out as that one is. */
function append(text: string, container: Node, label: string, value: unknown): string {
  const last = container.children?.at(-1);
  const at = last ? last.offset + last.length : container.offset + 1;
  const indentAt = (offset: number): string =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
  const splice = (entry: string): string => text.slice(0, at) + entry + text.slice(at);

  const isInline = last && !text.slice(container.offset, last.offset).includes("\n");
  if (isInline) return splice(`, ${label}${JSON.stringify(value)}`);

  const newline = lineEndingOf(text);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const indent = last ? indentAt(last.offset) : indentAt(container.offset) + step;
  const entry = `\n${label}${JSON.stringify(value, null, step)}`.replaceAll("\n", newline + indent);

  if (last) return splice(`,${entry}`);
  return splice(text[at] === "}" || text[at] === "]" ? entry + newline + indentAt(container.offset) : entry);
}

/** Removes an entry with its comma and the space before it. Comments stay. */
function remove(text: string, node: Node): string {
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const start = text.slice(0, node.offset).trimEnd().length;
  const end = node.offset + node.length;

  const scanner = createScanner(text, true);
  scanner.setPosition(previous ? previous.offset + previous.length : end);
  scanner.scan();
  const comma = scanner.getTokenOffset();

  if (previous) return text.slice(0, comma) + text.slice(comma + 1, start) + text.slice(end);
  if (text[comma] === ",") return text.slice(0, start) + text.slice(end, comma) + text.slice(comma + 1);

  const isAlone = start === (node.parent?.offset ?? 0) + 1 && text.slice(end, comma).trim() === "";
  return text.slice(0, start) + text.slice(isAlone ? comma : end);
}
