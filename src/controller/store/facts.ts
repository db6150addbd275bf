import type { Origin } from "../sandbox/origins.ts";
import type { Database } from "./database.ts";

interface FactValues {
  /** By project: the digest of the requests that the user approved. */
  approval: string;
  /** By project and host: the user's answer when a fetch wanted that host. */
  hostAnswer: boolean;
  /** By image, package manager and mirrors: the hosts that fetching one known package contacts. */
  learnedHosts: string[];
  /** By manifests: the requirements that the project's build back end listed. */
  inspection: string;
  /** By project: that of its last sandbox, so that the next can start before the snapshot is taken. */
  origin: Origin;
  /** By image, and by project: when it was last used, in milliseconds. */
  lastUse: number;
  projectUse: number;
  /** When the snapshot stores were last trimmed. */
  lastTrim: number;
}

/** Small things that trust remembers between commands. */
export class Facts {
  constructor(private readonly database: Database) {}

  get<Kind extends keyof FactValues>(kind: Kind, key: string): FactValues[Kind] | undefined {
    const query = this.database.prepare<[string, string], string>(
      "SELECT value FROM facts WHERE kind = ? AND key = ?",
    );
    const value = query.pluck().get(kind, key);
    return value === undefined ? undefined : JSON.parse(value);
  }

  all<Kind extends keyof FactValues>(kind: Kind): [key: string, value: FactValues[Kind]][] {
    const query = this.database.prepare<[string], [string, string]>(
      "SELECT key, value FROM facts WHERE kind = ?",
    );
    return query
      .raw()
      .all(kind)
      .map(([key, value]) => [key, JSON.parse(value)]);
  }

  set<Kind extends keyof FactValues>(kind: Kind, key: string, value: FactValues[Kind]): void {
    this.database.prepare("REPLACE INTO facts VALUES (?, ?, ?)").run(kind, key, JSON.stringify(value));
  }

  /** Forgets one fact, or every fact of a kind. */
  forget(kind: keyof FactValues, key?: string): void {
    this.database
      .prepare("DELETE FROM facts WHERE kind = ? AND key = coalesce(?, key)")
      .run(kind, key ?? null);
  }
}
