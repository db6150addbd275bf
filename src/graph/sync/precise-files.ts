import { languageOf, roleOf } from "../languages/table.ts";
import type { IndexDatabase } from "../store/database.ts";

/**
 * The files whose answers from the checker may no longer hold, once these paths have changed:
 * those with any chain of edges into one of them.
 */
export function outdatedPreciseFiles(database: IndexDatabase, changed: string[]): string[] {
  const precise = database.column<string>("SELECT path FROM files WHERE precise");
  if (precise.length === 0) return [];
  if (changed.some((path) => affectsEveryFile(database, path))) return precise;

  return database.column<string>(
    `WITH RECURSIVE affected (id) AS (
       SELECT id FROM files WHERE path IN (SELECT value FROM json_each(?))
       UNION
       SELECT edges.file FROM affected JOIN symbols ON symbols.file = affected.id JOIN edges ON target = symbols.id
     )
     SELECT path FROM affected JOIN files USING (id) WHERE precise`,
    JSON.stringify(changed),
  );
}

/** A manifest, a new file, or one that declares globals can change what any import or name means. */
function affectsEveryFile(database: IndexDatabase, path: string): boolean {
  if (languageOf(path) !== "typescript") return false;

  const [text] = database.column<string>(
    "SELECT text FROM texts JOIN files ON id = file WHERE path = ?",
    path,
  );
  const isModule = text !== undefined && /\b(import|exports?|require)\b/.test(text);
  return roleOf(path)?.role === "manifest" || !isModule || /\bdeclare (global|module)\b/.test(text);
}
