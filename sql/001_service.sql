-- Tables keep Unix seconds. docs/history.md describes the names that users may rely on.

CREATE TABLE job_log (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    kind     TEXT NOT NULL,
    state    TEXT NOT NULL CHECK (state IN ('queued', 'running', 'done', 'failed', 'cancelled')),
    progress REAL NOT NULL DEFAULT 0,
    created  REAL NOT NULL,
    ended    REAL,
    result   TEXT,
    cause    TEXT
);
CREATE INDEX jobs_unfinished ON job_log (id) WHERE ended IS NULL;

CREATE VIEW jobs AS
SELECT id, kind, state, progress,
       strftime('%Y-%m-%d %H:%M:%f', created, 'unixepoch') AS created,
       strftime('%Y-%m-%d %H:%M:%f', ended, 'unixepoch') AS ended,
       result, cause
FROM job_log;

CREATE TABLE job_requests (
    job      INTEGER PRIMARY KEY REFERENCES job_log ON DELETE CASCADE,
    document TEXT NOT NULL
);

CREATE TABLE tokens (
    name    TEXT PRIMARY KEY,
    role    TEXT NOT NULL CHECK (role IN ('robot', 'planner', 'reader', 'admin')),
    created REAL NOT NULL,
    sha256  TEXT NOT NULL UNIQUE
);

-- The daemon reads the tokens again when this grows. Once it is above 0, a token is required.
CREATE TABLE token_changes (count INTEGER NOT NULL);
INSERT INTO token_changes VALUES (0);
CREATE TRIGGER token_created AFTER INSERT ON tokens BEGIN
    UPDATE token_changes SET count = count + 1;
END;
CREATE TRIGGER token_revoked AFTER DELETE ON tokens BEGIN
    UPDATE token_changes SET count = count + 1;
END;
