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
    onnx        BLOB NOT NULL,
    PRIMARY KEY (policy, version)
);

CREATE VIEW policies AS
SELECT name, version, version = active_version AS active, created, inputs, outputs,
       behaviors, observation, length(onnx) AS bytes, sha256
FROM policy_names JOIN policy_versions ON policy = name;

-- Fleets and their history. History names its fleet and policy, and outlives them.
CREATE TABLE fleets (
    name     TEXT PRIMARY KEY,
    policy   TEXT NOT NULL,
    updated  REAL NOT NULL,
    document TEXT NOT NULL
);

INSERT INTO fleets VALUES
    ('default', 'default', unixepoch(), '{"robot":{"radius":0.3,"max_speed":1.5,"max_accel":1.5}}');

CREATE TABLE runs (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    fleet   TEXT NOT NULL,
    robot   TEXT NOT NULL,
    task    TEXT NOT NULL CHECK (task IN ('route', 'goal')),
    started REAL NOT NULL,
    ended   REAL,
    outcome TEXT CHECK (outcome IN ('arrived', 'replaced', 'removed')),
    speed   REAL,
    leg     INTEGER NOT NULL,
    route   TEXT NOT NULL
);
CREATE INDEX runs_by_end ON runs (ended) WHERE ended IS NOT NULL;

-- The run that each robot goes on with after a restart.
CREATE TABLE current_runs (
    fleet TEXT NOT NULL,
    robot TEXT NOT NULL,
    run   INTEGER NOT NULL UNIQUE,
    PRIMARY KEY (fleet, robot)
) WITHOUT ROWID;

-- No index: each one makes every row dearer to write, and the WAL grow faster.
CREATE TABLE decisions (
    id         INTEGER PRIMARY KEY,
    received   REAL NOT NULL,
    fleet      TEXT NOT NULL,
    robot      TEXT NOT NULL,
    run        INTEGER,
    time       REAL,
    x          REAL NOT NULL,
    y          REAL NOT NULL,
    vx         REAL NOT NULL,
    vy         REAL NOT NULL,
    behavior   TEXT NOT NULL,
    command_vx REAL NOT NULL,
    command_vy REAL NOT NULL,
    status     TEXT NOT NULL,
    shielded   INTEGER NOT NULL,
    clearance  REAL,
    policy     TEXT NOT NULL,
    version    INTEGER NOT NULL
);
