import { codeOf, UsageError } from "../../host/errors.ts";
import { counted, formatSize } from "../../host/units.ts";
import { type FileRole, roleOf } from "../languages/table.ts";
import type { Source, SourceEntry } from "../source.ts";
import type { IndexDatabase } from "../store/database.ts";

/** A file with its text, or with the reason why it is left out. */
export interface ScannedFile {
  path: string;
  stamp: string;
  role: FileRole;
  text?: string;
  problem?: string;
}

export interface Changes {
  /** New files, and those whose text differs. */
  written: ScannedFile[];
  removed: string[];
  /** Files with a new stamp and the same text. */
  touched: SourceEntry[];
}

const largestFile = 2 * 2 ** 20;
const mostFiles = 100_000;
const mostBytes = 512 * 2 ** 20;
const filesPerRead = 500;
const minifiedLineLength = 1000;
const decoder = new TextDecoder();

/** Compares a source with its index. */
export async function scan(source: Source, database: IndexDatabase): Promise<Changes> {
  const listing = source.list((path) => roleOf(path) !== undefined);
  const rows = database.isNew ? [] : database.all<SourceEntry>("SELECT path, stamp FROM files");
  const known = new Map(rows.map(({ path, stamp }) => [path, stamp]));

  const entries = (await listing).filter(({ path, unreadable }) => unreadable || roleOf(path));
  requireWithinLimits(entries);

  const suspects = entries.filter(({ path, stamp }) => stamp === "" || known.get(path) !== stamp);
  const changes: Changes = { written: [], removed: [], touched: [] };

  for (const file of await readAll(source, suspects)) {
    if (!known.has(file.path) || differs(database, file)) changes.written.push(file);
    else if (known.get(file.path) !== file.stamp) changes.touched.push(file);
  }

  for (const { path } of entries) known.delete(path);
  changes.removed = [...known.keys()];
  return changes;
}

function requireWithinLimits(entries: SourceEntry[]): void {
  const bytes = entries.reduce((sum, entry) => sum + (refusal(entry) ? 0 : (entry.size ?? 0)), 0);
  if (entries.length <= mostFiles && bytes <= mostBytes) return;

  throw new UsageError(
    `This project has ${counted(entries.length, "source file")} of ${formatSize(bytes)} in all. ` +
      `The graph takes up to ${counted(mostFiles, "file")} and ${formatSize(mostBytes)}.`,
    "Run trust inside one repository, or add generated folders to .gitignore.",
  );
}

function differs(database: IndexDatabase, { path, text, problem }: ScannedFile): boolean {
  const sql = "SELECT text, problem FROM files LEFT JOIN texts ON file = id WHERE path = ?";
  const stored = database.one<{ text: string | null; problem: string | null }>(sql, path);
  return text === undefined ? stored?.text !== null || stored.problem !== problem : stored?.text !== text;
}

async function readAll(source: Source, entries: SourceEntry[]): Promise<ScannedFile[]> {
  const files: ScannedFile[] = [];
  const readable: SourceEntry[] = [];

  for (const entry of entries) {
    const problem = refusal(entry);
    if (problem) files.push(scanned(entry, { problem }));
    else readable.push(entry);
  }

  for (let start = 0; start < readable.length; start += filesPerRead) {
    const batch = readable.slice(start, start + filesPerRead);
    const contents = await source.read(batch);
    files.push(
      ...batch.map((entry, position) =>
        scanned(entry, decode(entry, contents[position] as Uint8Array | Error)),
      ),
    );
  }
  return files;
}

function scanned({ path, stamp }: SourceEntry, content: Pick<ScannedFile, "text" | "problem">): ScannedFile {
  return { path, stamp, role: roleOf(path) ?? { role: "unsupported" }, ...content };
}

function refusal({ path, size = 0, unreadable }: SourceEntry): string | undefined {
  if (size > largestFile) return "larger than 2 MiB";
  return /(^|\/)node_modules\//.test(path) ? "an installed dependency" : unreadable;
}

function decode(entry: SourceEntry, content: Uint8Array | Error): Pick<ScannedFile, "text" | "problem"> {
  if (content instanceof Error) return { problem: `cannot be read (${codeOf(content) ?? content.message})` };

  const problem = refusal({ ...entry, size: content.length });
  if (problem) return { problem };

  const text = decoder.decode(content).replace(/\r\n?/g, "\n");
  if (content.subarray(0, 8).includes(0)) return { problem: "not UTF-8 text; save it as UTF-8" };
  return isMinified(entry.path, text) ? { problem: "minified" } : { text };
}

function isMinified(path: string, text: string): boolean {
  if (!/\.[cm]?js$/.test(path)) return false;
  if (/[.-]min\.\w+$/.test(path)) return true;

  const mostLines = Math.floor(text.length / minifiedLineLength);
  return mostLines >= 10 && text.split("\n", mostLines).length < mostLines;
}
