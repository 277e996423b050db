-- Tables keep Unix seconds, and views give UTC text. docs/history.md describes the views.

-- Policies.
CREATE TABLE policy_names (
    name           TEXT PRIMARY KEY,
    active_version INTEGER NOT NULL
);

CREATE TABLE policy_versions (
    policy      TEXT NOT NULL REFERENCES policy_names ON DELETE CASCADE,
    version     INTEGER NOT NULL,
    created     REAL NOT NULL,
    inputs      INTEGER NOT NULL,
    outputs     INTEGER NOT NULL,
    behaviors   TEXT, -- both NULL for a model that cannot drive a fleet
    observation TEXT,
    sha256      TEXT NOT NULL,
    training    INTEGER, -- its job; these three are NULL for an upload
    recipe      TEXT,
    score       REAL,
    onnx        BLOB NOT NULL,
    PRIMARY KEY (policy, version)
);

CREATE VIEW policies AS
SELECT name, version, version = active_version AS active,
       strftime('%Y-%m-%d %H:%M:%f', created, 'unixepoch') AS created,
       inputs, outputs, behaviors, observation, length(onnx) AS bytes, sha256, training, recipe, score
FROM policy_names JOIN policy_versions ON policy = name;

CREATE TABLE trainings (
    job    INTEGER PRIMARY KEY REFERENCES job_log ON DELETE CASCADE,
    policy TEXT NOT NULL,
    recipe TEXT NOT NULL,
    curve  TEXT NOT NULL DEFAULT '[]'
);

-- Fleets and their history. History names its fleet and policy, and outlives them.
CREATE TABLE fleets (
    name     TEXT PRIMARY KEY,
    policy   TEXT NOT NULL,
    updated  REAL NOT NULL,
    document TEXT NOT NULL
);

INSERT INTO fleets VALUES
    ('default', 'default', unixepoch(), '{"robot":{"radius":0.3,"max_speed":1.5,"max_accel":1.5}}');

CREATE TABLE run_log (
    id                   INTEGER PRIMARY KEY AUTOINCREMENT,
    fleet                TEXT NOT NULL,
    robot                TEXT NOT NULL,
    task                 TEXT NOT NULL CHECK (task IN ('route', 'goal')),
    started              REAL NOT NULL,
    ended                REAL,
    outcome              TEXT, -- NULL while it runs
    speed                REAL,
    leg                  INTEGER,
    delay                REAL,
    least_clearance      REAL,
    switches             INTEGER,
    shield_interventions INTEGER,
    policy               TEXT,
    version              INTEGER,
    route                TEXT NOT NULL
);
CREATE INDEX run_log_by_end ON run_log (ended) WHERE ended IS NOT NULL;

CREATE VIEW runs AS
SELECT id, fleet, robot, task,
       strftime('%Y-%m-%d %H:%M:%f', started, 'unixepoch') AS started,
       strftime('%Y-%m-%d %H:%M:%f', ended, 'unixepoch') AS ended,
       round(ended - started, 3) AS duration, coalesce(outcome, 'running') AS outcome, speed, delay,
       least_clearance, switches, shield_interventions, policy, version, route
FROM run_log;

-- The run that each robot goes on with after a restart.
CREATE TABLE current_runs (
    fleet TEXT NOT NULL,
    robot TEXT NOT NULL,
    run   INTEGER NOT NULL UNIQUE,
    PRIMARY KEY (fleet, robot)
) WITHOUT ROWID;

-- After a restart, each robot is an obstacle from its last place to where it would have stopped.
CREATE TABLE robot_places (
    fleet  TEXT NOT NULL,
    robot  TEXT NOT NULL,
    seen   REAL NOT NULL,
    x      REAL NOT NULL,
    y      REAL NOT NULL,
    stop_x REAL NOT NULL,
    stop_y REAL NOT NULL,
    PRIMARY KEY (fleet, robot)
) WITHOUT ROWID;

CREATE TABLE decision_log (
    id                INTEGER PRIMARY KEY,
    received          REAL NOT NULL,
    fleet             TEXT NOT NULL,
    robot             TEXT NOT NULL,
    run               INTEGER,
    time              REAL,
    x                 REAL NOT NULL,
    y                 REAL NOT NULL,
    vx                REAL,
    vy                REAL,
    heading           REAL,
    tracking_error    REAL,
    behavior          TEXT NOT NULL,
    command_vx        REAL NOT NULL,
    command_vy        REAL NOT NULL,
    command_turn_rate REAL,
    status            TEXT NOT NULL,
    reason            TEXT,
    blocking_robot    TEXT,
    shielded          INTEGER NOT NULL,
    clearance         REAL,
    nearest           TEXT,
    nearest_robot     TEXT,
    nearest_x         REAL,
    nearest_y         REAL,
    policy            TEXT NOT NULL,
    version           INTEGER NOT NULL
);

-- An index that began with the run would have each commit write a page for every robot. This one is
-- only ever written at its end, and SQLite reads a run from it by skipping from one block of ids to
-- the next. It does so only if its statistics say that the blocks are large, so they are set here.
CREATE INDEX decision_log_by_run ON decision_log (id >> 14, run) WHERE run IS NOT NULL;
ANALYZE sqlite_schema;
INSERT INTO sqlite_stat1 VALUES
    ('run_log', NULL, '1000'),
    ('decision_log', NULL, '10000000'),
    ('decision_log', 'decision_log_by_run', '10000000 16384 16');
ANALYZE sqlite_schema;

CREATE VIEW decisions AS
SELECT id, strftime('%Y-%m-%d %H:%M:%f', received, 'unixepoch') AS received, fleet, robot, run, time,
       x, y, vx, vy, heading, tracking_error, behavior, command_vx, command_vy, command_turn_rate,
       status, reason, blocking_robot, shielded, clearance, nearest, nearest_robot, nearest_x, nearest_y,
       policy, version
FROM decision_log;
