-- Arms. A model outlives its name for as long as a plan was made on it.
CREATE TABLE arm_models (
    digest   TEXT PRIMARY KEY,
    document TEXT NOT NULL
);

CREATE TABLE arms (
    name    TEXT PRIMARY KEY,
    model   TEXT NOT NULL REFERENCES arm_models,
    updated REAL NOT NULL
);

-- Plans. The curve is kept, and not its waypoints, so that a stored motion never changes.
CREATE TABLE plan_paths (
    id          TEXT PRIMARY KEY,
    arm         TEXT,
    model       TEXT REFERENCES arm_models,
    joint_names TEXT NOT NULL,
    limits      TEXT NOT NULL,
    period      REAL NOT NULL,
    withdrawn   TEXT, -- why no revision may be run any more
    ruled_out   BLOB,
    curve       BLOB NOT NULL
);
CREATE INDEX plan_paths_by_model ON plan_paths (model) WHERE model IS NOT NULL;

CREATE TABLE plan_revisions (
    plan              TEXT NOT NULL REFERENCES plan_paths ON DELETE CASCADE,
    revision          INTEGER NOT NULL,
    created           REAL NOT NULL,
    solver            TEXT NOT NULL,
    pace              REAL NOT NULL,
    duration          REAL NOT NULL,
    planning_seconds  REAL NOT NULL,
    peak_velocity     REAL NOT NULL,
    peak_acceleration REAL,
    peak_torque       REAL,
    profile           BLOB NOT NULL,
    PRIMARY KEY (plan, revision)
);

CREATE VIEW plans AS
SELECT id, revision, arm, created, solver, pace, duration, planning_seconds,
       peak_velocity, peak_acceleration, peak_torque, joint_names, limits
FROM plan_paths JOIN plan_revisions ON plan = id;

CREATE TABLE learned_tables (
    plan     TEXT PRIMARY KEY,
    updated  REAL NOT NULL,
    stages   INTEGER NOT NULL,
    levels   INTEGER NOT NULL,
    margin   REAL NOT NULL,
    episodes INTEGER, -- NULL for a table that was imported
    entries  INTEGER NOT NULL,
    contents BLOB NOT NULL
);

CREATE VIEW q_tables AS
SELECT plan, updated, stages, levels, episodes, entries, length(contents) AS bytes
FROM learned_tables;

-- Feedback.
CREATE TABLE torque_logs (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    plan     TEXT NOT NULL,
    revision INTEGER NOT NULL,
    job      INTEGER UNIQUE REFERENCES jobs ON DELETE SET NULL,
    received REAL NOT NULL,
    samples  INTEGER NOT NULL,
    digest   TEXT NOT NULL,
    log      BLOB NOT NULL,
    FOREIGN KEY (plan, revision) REFERENCES plan_revisions ON DELETE CASCADE
);
CREATE INDEX torque_logs_by_plan ON torque_logs (plan, revision, digest);

CREATE VIEW feedback AS
SELECT torque_logs.id, plan, revision, received, samples, job, state, result
FROM torque_logs LEFT JOIN jobs ON jobs.id = job;
