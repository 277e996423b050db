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
    load        TEXT,
    model       TEXT REFERENCES arm_models,
    joint_names TEXT NOT NULL,
    limits      TEXT NOT NULL,
    demands     TEXT NOT NULL,
    period      REAL NOT NULL,
    planned_on  INTEGER NOT NULL, -- stands for the logs that its newest revision allows for
    curve       BLOB NOT NULL
);
CREATE INDEX plan_paths_by_model ON plan_paths (model) WHERE model IS NOT NULL;

CREATE TABLE plan_revisions (
    plan              TEXT NOT NULL REFERENCES plan_paths ON DELETE CASCADE,
    revision          INTEGER NOT NULL,
    created           REAL NOT NULL,
    solver            TEXT NOT NULL,
    pace              REAL NOT NULL,
    learned_from      INTEGER NOT NULL,
    duration          REAL NOT NULL,
    planning_seconds  REAL NOT NULL,
    peak_velocity     REAL NOT NULL,
    peak_acceleration REAL,
    peak_torque       REAL,
    peak_jerk         REAL,
    peak_tool_speed   REAL,
    peak_tool_angular_speed REAL,
    peak_tool_acceleration  REAL,
    profile           BLOB NOT NULL,
    PRIMARY KEY (plan, revision)
);

CREATE VIEW plans AS
SELECT id, revision, arm, load, strftime('%Y-%m-%d %H:%M:%f', created, 'unixepoch') AS created,
       solver, pace, learned_from, duration, planning_seconds,
       peak_velocity, peak_acceleration, peak_torque, peak_jerk, peak_tool_speed,
       peak_tool_angular_speed, peak_tool_acceleration, joint_names, limits, demands
FROM plan_paths JOIN plan_revisions ON plan = id;

CREATE TABLE learned_tables (
    plan     TEXT PRIMARY KEY,
    updated  REAL NOT NULL,
    stages   INTEGER NOT NULL,
    levels   INTEGER NOT NULL,
    margin   REAL NOT NULL,
    episodes INTEGER, -- NULL for a table that was imported
    belief   INTEGER, -- the newest log of the belief that it was learned on, or 0; likewise
    entries  INTEGER NOT NULL,
    contents BLOB NOT NULL
);

CREATE VIEW q_tables AS
SELECT plan, strftime('%Y-%m-%d %H:%M:%f', updated, 'unixepoch') AS updated,
       stages, levels, episodes, entries, length(contents) AS bytes
FROM learned_tables;

-- Feedback. A log outlives its plan, since what it taught the arm can still be rolled back.
CREATE TABLE torque_logs (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    arm       TEXT NOT NULL,
    load      TEXT NOT NULL,
    mechanics TEXT NOT NULL,
    plan      TEXT,
    revision  INTEGER,
    job       INTEGER UNIQUE REFERENCES job_log ON DELETE SET NULL,
    received  REAL NOT NULL,
    samples   INTEGER NOT NULL,
    digest    TEXT NOT NULL,
    outcome   TEXT CHECK (outcome IN ('done', 'undone')), -- NULL until it is applied
    result    TEXT,
    FOREIGN KEY (plan, revision) REFERENCES plan_revisions ON DELETE SET NULL
);
CREATE INDEX torque_logs_by_plan ON torque_logs (plan, revision);
CREATE INDEX torque_logs_by_arm ON torque_logs (arm, load);
CREATE INDEX torque_logs_by_digest ON torque_logs (digest);

-- Only of an arm's recent logs: those to which it can be rolled back.
CREATE TABLE log_samples (
    log      INTEGER PRIMARY KEY REFERENCES torque_logs ON DELETE CASCADE,
    arm      TEXT NOT NULL,
    load     TEXT NOT NULL,
    contents BLOB NOT NULL
);
CREATE INDEX log_samples_by_arm ON log_samples (arm, load);

CREATE VIEW feedback AS
SELECT torque_logs.id, arm, load, plan, revision,
       strftime('%Y-%m-%d %H:%M:%f', received, 'unixepoch') AS received, samples, job,
       coalesce(outcome, state, 'cancelled') AS state, torque_logs.result
FROM torque_logs LEFT JOIN job_log ON job_log.id = job;

-- What was known after each log. The newest row holds, so a rollback only deletes rows.
CREATE TABLE arm_lessons (
    log       INTEGER PRIMARY KEY,
    arm       TEXT NOT NULL,
    load      TEXT NOT NULL,
    mechanics TEXT NOT NULL,
    logs      INTEGER NOT NULL,
    epoch     INTEGER NOT NULL, -- the log since which the arm has not changed
    belief    BLOB NOT NULL
);
CREATE INDEX arm_lessons_by_arm ON arm_lessons (arm, mechanics);

CREATE TABLE plan_lessons (
    log       INTEGER PRIMARY KEY,
    plan      TEXT NOT NULL REFERENCES plan_paths ON DELETE CASCADE,
    epoch     INTEGER NOT NULL, -- in which the residual holds
    ruled_out BLOB NOT NULL,
    residual  BLOB
);
CREATE INDEX plan_lessons_by_plan ON plan_lessons (plan);
