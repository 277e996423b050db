"""Reading one run from a long history."""

import random
import sqlite3
import time
from contextlib import closing

from harness import Daemon, Failed
from table import Ratio, report

ROWS, ROBOTS, RUN_ROWS, GOAL = 10_000_000, 1000, 2400, 0.1  # a run is two minutes at 20 Hz

FILL = f"""WITH RECURSIVE n(i) AS (VALUES (0) UNION ALL SELECT i + 1 FROM n LIMIT {ROWS})
INSERT INTO decision_log (received, fleet, robot, run, time, x, y, vx, vy, tracking_error, behavior,
    command_vx, command_vy, status, shielded, clearance, nearest, nearest_x, nearest_y, policy,
    version)
SELECT unixepoch() + i * 0.05 / {ROBOTS}, 'default', 'r' || (i % {ROBOTS}),
    1 + i % {ROBOTS} + i / {ROBOTS * RUN_ROWS} * {ROBOTS}, i * 0.05 / {ROBOTS}, i * 1e-5, 0.1, 0.8,
    0.1, 0.1, 'track', 0.8, 0.1, 'moving', 0, 0.7, 'wall', i * 1e-5, 1.1, 'default', 1 FROM n"""


def one_run() -> None:
    with Daemon() as daemon:
        with closing(sqlite3.connect(daemon.db)) as db, db:
            db.execute(FILL)

        def by_sql(run: int) -> int:
            return len(daemon.query(f"SELECT * FROM decisions WHERE run = {run} ORDER BY id"))

        def by_http(run: int) -> int:
            count, after = 0, 0
            while after is not None:
                page = daemon.call("GET", f"/v1/decisions?run={run}&limit=1000&after={after}")
                count, after = count + len(page["decisions"]), page.get("next")
            return count

        for through, read in ("SQL", by_sql), ("HTTP", by_http):
            start = time.monotonic()
            if read(random.randint(1, ROWS // RUN_ROWS - ROBOTS)) != RUN_ROWS:
                raise Failed("a run's rows were not all found")
            wait = time.monotonic() - start
            work = f"A run's {RUN_ROWS:,} rows, from {ROWS:,}: delay"
            report(work, through, wait, 0, Ratio(wait / GOAL, "100 ms", most=1))
