import { messageOf } from "../../host/errors.ts";
import type { Extracted, ExtractJob } from "../extract/extract-file.ts";
import { extractAll } from "../extract/pool.ts";
import type { Facts } from "../facts.ts";
import { linkRoutes } from "../http/link.ts";
import { type LanguageId, languageOf, loadLanguage } from "../languages/table.ts";
import { hashKey } from "../resolve/read-keys.ts";
import { resolveFile } from "../resolve/resolve-file.ts";
import type { IndexDatabase } from "../store/database.ts";
import { IndexWriter } from "../store/writer.ts";
import { changedKeys } from "./changed-names.ts";
import { outdatedPreciseFiles } from "./precise-files.ts";
import type { Changes, ScannedFile } from "./scan.ts";
import { FactsCache, StoredCodebase } from "./stored-codebase.ts";

/** Applies a scan's changes to the index, and gives the number of files that were resolved again. */
export function applyChanges(database: IndexDatabase, changes: Changes): Promise<number> {
  return new Update(database).apply(changes);
}

class Update {
  private readonly writer: IndexWriter;
  private readonly facts: FactsCache;
  private readonly codebase: StoredCodebase;
  private readonly changedKeys = new Set<number>();
  private readonly toResolve = new Set<string>();
  /** The languages in which an import may now mean another file. */
  private readonly rearranged = new Set<LanguageId | undefined>();

  constructor(private readonly database: IndexDatabase) {
    this.writer = new IndexWriter(database);
    this.facts = new FactsCache(database);
    this.codebase = new StoredCodebase(database, this.facts);
  }

  async apply({ written, removed }: Changes): Promise<number> {
    const changed = [...written.map(({ path }) => path), ...removed];
    const httpSql = "SELECT path FROM files JOIN resolutions ON file = id WHERE http IS NOT NULL";
    const hadHttp = new Set(this.database.column<string>(httpSql));
    const outdated = outdatedPreciseFiles(this.database, changed);

    for (const path of removed) {
      this.dropFacts(path);
      this.writer.removeFile(path);
    }
    await this.save(written);

    if (!this.database.isNew) {
      await this.findMovedImports();
      this.findDependents();
      for (const path of outdated) this.toResolve.add(path);
    }

    const hasHttp = await this.resolve();
    if (hasHttp || [...changed, ...this.toResolve].some((path) => hadHttp.has(path))) linkRoutes(this.writer);

    this.writer.finish();
    return this.toResolve.size;
  }

  private async save(files: ScannedFile[]): Promise<void> {
    const sources = new Map<string, ScannedFile>();
    const jobs: ExtractJob[] = [];

    for (const file of files) {
      const { path, role, text } = file;
      if (role.role === "source" && text !== undefined) {
        sources.set(path, file);
        jobs.push({ path, language: role.language, text });
      } else {
        this.saveFile(file, file.problem ?? (await problemOf(file)));
        this.dropFacts(path);
      }
    }

    await extractAll(jobs, (result) => this.saveSource(sources.get(result.path) as ScannedFile, result));
  }

  private saveFile({ path, stamp, role, text }: ScannedFile, problem: string | undefined): void {
    const language = role.role === "source" ? role.name : undefined;
    this.writer.saveFile({ path, stamp, role: role.role, language, problem, text });
  }

  private saveSource(file: ScannedFile, result: Extracted): void {
    const { path } = file;
    const before = this.database.isNew ? undefined : this.facts.get(path);

    this.saveFile(file, result.problem);
    this.writer.saveSymbols(path, result.symbols);
    this.writer.saveFacts(path, result.json, result.package, result.sharedKeys);
    this.facts.replace(path, result.facts, result.json.length);

    this.toResolve.add(path);
    if (!this.database.isNew) this.noteChange(path, before, this.facts.get(path));
  }

  private dropFacts(path: string): void {
    if (this.database.isNew) return;

    this.noteChange(path, this.facts.get(path), undefined);
    this.writer.removeFacts(path);
    this.facts.replace(path);
  }

  private noteChange(path: string, before: Facts | undefined, after: Facts | undefined): void {
    const keys = changedKeys(path, before, after);

    if (!before || !after) {
      this.rearranged.add(languageOf(path));
      // A Python module is found under its name as a member of its package.
      keys.push(...path.replace(/\.\w+$/, "").split("/"));
    }
    for (const key of keys) this.changedKeys.add(hashKey(key));
  }

  /** A file one of whose imports now means something else counts as wholly changed. */
  private async findMovedImports(): Promise<void> {
    if (this.rearranged.size === 0) return;

    const rows = this.database
      .all<{ path: string; modules: string }>("SELECT path, modules FROM resolutions JOIN files ON id = file")
      .filter(({ path }) => this.rearranged.has(languageOf(path)));
    await this.codebase.prepare(rows.map(({ path }) => path));

    for (const row of rows) {
      const modules: [string, string | null][] = JSON.parse(row.modules);
      if (modules.every(([specifier, found]) => (this.codebase.moduleFor(row, specifier) ?? null) === found))
        continue;

      this.toResolve.add(row.path);
      for (const key of changedKeys(row.path, undefined, this.facts.get(row.path)))
        this.changedKeys.add(hashKey(key));
    }
  }

  private findDependents(): void {
    const sql = "SELECT path, reads FROM resolutions JOIN files ON id = file";

    for (const { path, reads } of this.database.all<{ path: string; reads: Buffer }>(sql)) {
      const hashes = new Int32Array(new Uint8Array(reads).buffer);
      if (hashes.some((hash) => this.changedKeys.has(hash))) this.toResolve.add(path);
    }
  }

  /** Says whether any of the files has routes or requests. */
  private async resolve(): Promise<boolean> {
    const { codebase } = this;
    let hasHttp = false;

    await codebase.prepare(this.toResolve);
    for (const path of [...this.toResolve].sort()) {
      const file = codebase.file(path);
      if (!file) continue;

      const resolution = resolveFile(codebase, file);
      const modules = file.facts.specifiers.map((specifier) => [
        specifier,
        codebase.moduleFor(file, specifier),
      ]);
      this.writer.saveResolution(path, resolution, modules);
      hasHttp ||= resolution.http !== undefined;
      codebase.trim();
    }
    return hasHttp;
  }
}

/** What is wrong with a file that is not source code that the graph reads. */
async function problemOf({ path, role, text = "" }: ScannedFile): Promise<string | undefined> {
  if (role.role === "unsupported") return "its language is not supported";
  const language = await loadLanguage(role.language);

  try {
    language.checkManifest?.(path, text);
    return undefined;
  } catch (error) {
    return `not valid, so imports may be missed: ${messageOf(error).split("\n")[0]}`;
  }
}
