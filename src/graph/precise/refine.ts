import { ts } from "ts-morph";
import { cached } from "../cached.ts";
import { Lines } from "../extract/lines.ts";
import type { Facts, Site } from "../facts.ts";
import { typescript } from "../languages/typescript/language.ts";
import type { SymbolName } from "../resolve/resolve-file.ts";
import type { IndexDatabase } from "../store/database.ts";
import { IndexWriter } from "../store/writer.ts";
import { FactsCache, layoutOf } from "../sync/stored-codebase.ts";
import { type CheckedCall, checkedCalls } from "./callees.ts";
import { createProgram, diskPath, projectPath } from "./program.ts";

/** Replaces the call edges of TypeScript and JavaScript files with the checker's, where it has an answer. */
export async function refine(database: IndexDatabase, root: string): Promise<void> {
  const rows = database.all<{ path: string; text: string; precise: number }>(
    `SELECT path, text, precise FROM files JOIN texts ON texts.file = id JOIN facts ON facts.file = id
     WHERE language IN ('typescript', 'javascript') ORDER BY path`,
  );
  const wanted = rows.filter(({ precise }) => !precise);
  if (wanted.length === 0) return;

  const texts = new Map(rows.map(({ path, text }) => [path, text]));
  const program = createProgram(root, texts, typescript.modules(layoutOf(database, "typescript")));
  const symbols = new SymbolFinder(database, root, texts);
  const writer = new IndexWriter(database);

  await database.write(async () => {
    for (const { path } of wanted) {
      const file = program.getSourceFile(diskPath(root, path));
      const facts = new FactsCache(database).get(path);

      if (file && facts)
        saveCalls(writer, symbols, path, facts, checkedCalls(program.getTypeChecker(), file));
      database.run("UPDATE files SET precise = 1 WHERE path = ?", path);
    }
  });
}

function saveCalls(
  writer: IndexWriter,
  symbols: SymbolFinder,
  path: string,
  facts: Facts,
  calls: CheckedCall[],
): void {
  const sites = new Map<string, Site>();
  for (const site of facts.sites)
    if (site.kind === "calls") cached(sites, `${site.line}:${site.column}`, () => site);

  const answers = calls.flatMap(({ name, chain }) => {
    const site = sites.get(symbols.positionOf(name));
    const targets =
      chain.map((declarations) => symbols.declaredBy(declarations)).find((found) => found.length > 0) ?? [];
    const isOutside = chain.flat().every((declaration) => !symbols.isInProject(declaration));
    return site && (targets.length > 0 || isOutside) ? [{ site, targets }] : [];
  });

  writer.removeCalls(
    path,
    answers.map(({ site }) => site),
  );
  for (const { site, targets } of answers) {
    const from = { path, key: facts.symbolKeys[site.from] as string };
    for (const to of targets)
      writer.addEdge(path, { kind: "calls", from, to, provenance: "checker", evidence: site });
  }
}

/** Finds the graph's symbols for the checker's declarations, by where their names stand. */
class SymbolFinder {
  private readonly lines = new Map<string, Lines>();
  private readonly keys = new Map<string, Map<string, string>>();

  constructor(
    private readonly database: IndexDatabase,
    private readonly root: string,
    private readonly texts: Map<string, string>,
  ) {}

  declaredBy(declarations: ts.Declaration[]): SymbolName[] {
    const found = declarations.flatMap((declaration) => {
      // An overloaded function's symbol is at its first signature.
      const first = ts.isConstructorDeclaration(declaration)
        ? declaration.parent.members.find(ts.isConstructorDeclaration)
        : undefined;
      const keyword = first?.getChildren().find(({ kind }) => kind === ts.SyntaxKind.ConstructorKeyword);
      const named = ts.isFunctionLike(declaration) && !declaration.name ? declaration.parent : declaration;
      const places = [keyword, ts.getNameOfDeclaration(declaration), declaration, named];

      const path = this.pathOf(declaration);
      const key = this.isInProject(declaration)
        ? places.map((place) => place && this.keysIn(path).get(this.positionOf(place))).find(Boolean)
        : undefined;
      return key ? [{ path, key }] : [];
    });
    return [...new Map(found.map((name) => [`${name.path} ${name.key}`, name])).values()];
  }

  isInProject(node: ts.Node): boolean {
    return this.texts.has(this.pathOf(node));
  }

  positionOf(node: ts.Node): string {
    const path = this.pathOf(node);
    const lines = cached(this.lines, path, () => new Lines(this.texts.get(path) ?? ""));
    const line = lines.lineAt(node.getStart());
    return `${line}:${node.getStart() - lines.startOf(line) + 1}`;
  }

  private pathOf(node: ts.Node): string {
    return projectPath(this.root, node.getSourceFile().fileName);
  }

  private keysIn(path: string): Map<string, string> {
    return cached(this.keys, path, () => {
      const rows = this.database.all<{ position: string; key: string }>(
        `SELECT line || ':' || column AS position, key FROM symbols JOIN files ON files.id = file
         WHERE path = ? AND kind NOT IN ('module', 'route')`,
        path,
      );
      return new Map(rows.map(({ position, key }) => [position, key]));
    });
  }
}
