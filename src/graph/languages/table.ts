import type { Language } from "./language.ts";

interface LanguageRow {
  /** The name shown for a file, by its extension. */
  extensions: Record<string, string>;
  manifests: RegExp;
  load(): Promise<Language>;
}

const named = (name: string, ...extensions: string[]): Record<string, string> =>
  Object.fromEntries(extensions.map((extension) => [extension, name]));

/** A language is loaded only when one of its files has to be read. */
const languages = {
  typescript: {
    extensions: {
      ...named("typescript", "ts", "tsx", "mts", "cts"),
      ...named("javascript", "js", "jsx", "mjs", "cjs"),
    },
    manifests:
      /(^|\/)(package\.json|(base|common|shared|paths)\.json|[^/]*[tj]sconfig[^/]*\.json|[^/]*(ts|typescript)-?config\/[^/]+\.json)$/,
    load: async () => (await import("./typescript/language.ts")).typescript,
  },
  python: {
    extensions: named("python", "py", "pyi"),
    manifests: /(^|\/)(pyproject\.toml|setup\.cfg)$/,
    load: async () => (await import("./python/language.ts")).loadPython(),
  },
  go: {
    extensions: named("go", "go"),
    manifests: /(^|\/)go\.mod$/,
    load: async () => (await import("./go/language.ts")).loadGo(),
  },
  rust: {
    extensions: named("rust", "rs"),
    manifests: /(^|\/)Cargo\.toml$/,
    load: async () => (await import("./rust/language.ts")).loadRust(),
  },
} satisfies Record<string, LanguageRow>;

export type LanguageId = keyof typeof languages;

export type FileRole =
  | { role: "source"; language: LanguageId; name: string }
  | { role: "manifest"; language: LanguageId }
  | { role: "unsupported" };

/** Source code that the graph cannot read. It is listed, so that an answer can say what it did not see. */
const otherCode = /\.(java|kts?|cs|c|cc|cpp|h|hpp|rb|php|swift|scala|dart|exs?|lua|hs|zig|[rR]|vue|svelte)$/;

const rows = Object.entries(languages) as [LanguageId, LanguageRow][];
const sourceRoles = new Map<string, FileRole>(
  rows.flatMap(([language, { extensions }]) =>
    Object.entries(extensions).map(([extension, name]) => [extension, { role: "source", language, name }]),
  ),
);

export function roleOf(path: string): FileRole | undefined {
  const dot = path.lastIndexOf(".");
  const source = dot === -1 ? undefined : sourceRoles.get(path.slice(dot + 1));
  if (source) return source;

  const language = rows.find(([, row]) => row.manifests.test(path))?.[0];
  if (language) return { role: "manifest", language };
  return otherCode.test(path) ? { role: "unsupported" } : undefined;
}

export function languageOf(path: string): LanguageId | undefined {
  const role = roleOf(path);
  return role && "language" in role ? role.language : undefined;
}

const loaded = new Map<LanguageId, Promise<Language>>();

export function loadLanguage(id: LanguageId): Promise<Language> {
  const language = loaded.get(id) ?? languages[id].load();
  loaded.set(id, language);
  return language;
}
