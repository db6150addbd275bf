import { cached } from "../cached.ts";
import type { Facts } from "../facts.ts";
import type { Layout } from "../languages/language.ts";
import { type LanguageId, languageOf, loadLanguage } from "../languages/table.ts";
import type { Codebase } from "../resolve/context.ts";
import { sharedKey } from "../resolve/read-keys.ts";
import type { Dialect, SourceFile } from "../resolve/values.ts";
import type { IndexDatabase } from "../store/database.ts";

// Parsed facts take about twice the memory of their JSON. Past this much JSON they are read again on demand.
const mostKeptJson = 96 * 2 ** 20;

/** Facts by path, kept in memory up to a limit. */
export class FactsCache {
  private readonly facts = new Map<string, Facts | undefined>();
  private size = 0;

  constructor(private readonly database: IndexDatabase) {}

  get(path: string): Facts | undefined {
    return cached(this.facts, path, () => {
      const [json] = this.database.column<string>(
        "SELECT facts FROM facts JOIN files ON id = file WHERE path = ?",
        path,
      );
      this.size += json?.length ?? 0;
      return json === undefined ? undefined : JSON.parse(json);
    });
  }

  /** Notes that a file's stored facts have been replaced, by these if they are at hand. */
  replace(path: string, facts?: Facts, size = 0): void {
    this.facts.delete(path);
    if (!facts || this.size > mostKeptJson) return;

    this.facts.set(path, facts);
    this.size += size;
  }

  /** Says whether anything was dropped. */
  trim(): boolean {
    if (this.size <= 2 * mostKeptJson) return false;

    this.facts.clear();
    this.size = 0;
    return true;
  }
}

/** The files of an index, as resolution reads them. */
export class StoredCodebase implements Codebase {
  private readonly files = new Map<string, SourceFile | undefined>();
  private readonly modules = new Map<string, Map<string, string | undefined>>();
  private readonly sharers = new Map<string, string[]>();
  private readonly dialects = new Map<LanguageId, Dialect>();

  constructor(
    private readonly database: IndexDatabase,
    private readonly facts: FactsCache,
  ) {}

  /** Loads the languages of these files, which must be done before any of them is asked for. */
  async prepare(paths: Iterable<string>): Promise<void> {
    for (const path of paths) {
      const id = languageOf(path);
      if (id && !this.dialects.has(id)) this.dialects.set(id, await this.loadDialect(id));
    }
  }

  file(path: string): SourceFile | undefined {
    return cached(this.files, path, () => {
      const dialect = this.dialectOf(path);
      const facts = dialect && this.facts.get(path);
      return dialect && facts && { path, facts, dialect };
    });
  }

  moduleFor({ path }: { path: string }, specifier: string): string | undefined {
    const known = cached(this.modules, path, () => new Map());
    return cached(known, specifier, () => this.dialectOf(path)?.modules.resolve(specifier, path));
  }

  sharing(packageName: string, key: string): SourceFile[] {
    const full = sharedKey(packageName, key);
    const sql = "SELECT path FROM shared JOIN files ON id = file WHERE key = ? ORDER BY path";
    return cached(this.sharers, full, () => this.database.column(sql, full)).flatMap(
      (path) => this.file(path) ?? [],
    );
  }

  /** Frees memory. Call it between files only, since terms are told apart by identity. */
  trim(): void {
    if (this.facts.trim()) this.files.clear();
  }

  private dialectOf(path: string): Dialect | undefined {
    const id = languageOf(path);
    return id && this.dialects.get(id);
  }

  private async loadDialect(id: LanguageId): Promise<Dialect> {
    const language = await loadLanguage(id);
    const { path, source } = language.prelude;

    const prelude = { path: `/${path}`, facts: language.extract(path, source).facts } as SourceFile;
    prelude.dialect = { language, prelude, modules: language.modules(layoutOf(this.database, id)) };
    return prelude.dialect;
  }
}

export function layoutOf(database: IndexDatabase, id: LanguageId): Layout {
  const sources = database.column<string>("SELECT path FROM files JOIN facts ON file = id ORDER BY path");
  const manifests = database.all<{ path: string; text: string }>(
    "SELECT path, text FROM files JOIN texts ON file = id WHERE role = 'manifest' AND problem IS NULL ORDER BY path",
  );

  return {
    sources: new Set(sources.filter((path) => languageOf(path) === id)),
    manifests: new Map(manifests.map(({ path, text }) => [path, text])),
  };
}
