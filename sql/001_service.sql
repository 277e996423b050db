-- Times are Unix seconds. docs/storage.md describes the names that users may rely on.

CREATE TABLE jobs (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    kind     TEXT NOT NULL,
    state    TEXT NOT NULL CHECK (state IN ('queued', 'running', 'done', 'failed', 'cancelled')),
    progress REAL NOT NULL DEFAULT 0,
    created  REAL NOT NULL,
    ended    REAL,
    result   TEXT,
    cause    TEXT
);
CREATE INDEX jobs_unfinished ON jobs (id) WHERE ended IS NULL;

CREATE TABLE job_requests (
    job      INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    document TEXT NOT NULL
);
