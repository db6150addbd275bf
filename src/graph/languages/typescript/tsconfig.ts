import { cached } from "../../cached.ts";
import type { Layout } from "../language.ts";
import { folderOf, foldersAbove, joinPath } from "../paths.ts";
import { asObject, type Json, matchPattern, parseManifest, stringsIn } from "./manifests.ts";
import type { Packages } from "./packages.ts";

interface Settings {
  baseUrl?: string;
  paths?: { table: Json; folder: string };
}

/** The `paths` and `baseUrl` of the project's tsconfig.json and jsconfig.json files, read as data. */
export class Tsconfigs {
  private readonly byFolder = new Map<string, Settings[]>();

  constructor(
    private readonly layout: Layout,
    private readonly packages: Packages,
  ) {}

  /** The paths that a bare specifier could mean, best first. */
  candidates(specifier: string, from: string): string[] {
    return cached(this.byFolder, folderOf(from), () => this.governing(from)).flatMap(({ baseUrl, paths }) => {
      const mapped = paths ? matchPattern(paths.table, specifier) : [];
      const targets = mapped.map((target) => joinPath(baseUrl ?? paths?.folder ?? "", target));
      return baseUrl === undefined ? targets : [...targets, joinPath(baseUrl, specifier)];
    });
  }

  /** The nearest configuration, and those beside it that it refers to, which often hold the `paths`. */
  private governing(from: string): Settings[] {
    const nearest = foldersAbove(from)
      .flatMap((folder) => [joinPath(folder, "tsconfig.json"), joinPath(folder, "jsconfig.json")])
      .find((path) => this.layout.manifests.has(path));
    if (nearest === undefined) return [];

    const referred = stringsIn(this.read(nearest).references)
      .flatMap((reference) => this.locate(joinPath(folderOf(nearest), reference)) ?? [])
      .filter((path) => from.startsWith(folderOf(path)));
    return [nearest, ...referred].map((path) => this.settings(path, new Set()));
  }

  private settings(path: string, seen: Set<string>): Settings {
    if (seen.has(path)) return {};
    seen.add(path);

    const folder = folderOf(path);
    const config = this.read(path);
    const settings: Settings = {};
    for (const base of stringsIn(config.extends)) {
      const candidates = base.startsWith(".") ? [joinPath(folder, base)] : this.packages.named(base, path);
      const found = candidates.map((candidate) => this.locate(candidate)).find(Boolean);
      if (found) Object.assign(settings, this.settings(found, seen));
    }

    const { baseUrl, paths } = asObject(config.compilerOptions);
    if (typeof baseUrl === "string") settings.baseUrl = joinPath(folder, baseUrl);
    if (paths) settings.paths = { table: asObject(paths), folder };
    return settings;
  }

  private locate(path: string): string | undefined {
    return [path, `${path}.json`, joinPath(path, "tsconfig.json")].find((name) =>
      this.layout.manifests.has(name),
    );
  }

  private read(path: string): Json {
    return parseManifest(this.layout.manifests.get(path) ?? "");
  }
}
