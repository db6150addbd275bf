/** Applied in order, and counted by SQLite's user_version. A released migration is never edited. */
export const migrations: string[] = [
  `
  CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    status TEXT NOT NULL,
    job TEXT NOT NULL,
    position TEXT NOT NULL,
    result TEXT,
    seconds REAL NOT NULL DEFAULT 0,
    started_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX runs_by_project ON runs (project, started_at);

  CREATE TABLE checkpoints (
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    key TEXT NOT NULL,
    result TEXT NOT NULL,
    snapshot TEXT,
    UNIQUE (run, key)
  ) STRICT;

  CREATE TABLE events (
    sequence INTEGER PRIMARY KEY,
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    at TEXT NOT NULL,
    event TEXT NOT NULL
  ) STRICT;
  CREATE INDEX events_by_run ON events (run, sequence);

  CREATE TABLE facts (
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (kind, key)
  ) STRICT, WITHOUT ROWID;
  `,
];
