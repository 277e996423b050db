"""Fills a database through the real daemon, and keeps it in schema-VERSION/ with what the daemon
said of it. Run `make schema-fixture` when a schema is final. A released one's folder never changes.
"""

import json
import random
import time
from typing import Any

import arms
from harness import MOTIOND, SOURCE, Daemon, run

EXAMPLES = SOURCE / "etc/examples"
LISTS = "arms plans q-tables jobs trainings policies fleets tokens runs decisions".split()
SQL_NAMES = "decisions", "runs", "plans", "feedback", "policies", "q_tables", "jobs"


def example(name: str) -> Any:
    return json.loads((EXAMPLES / name).read_text())


def fill_arms(daemon: Daemon, path: arms.Waypoints) -> list[str]:
    """Returns the places that show what it stored, as does the next."""
    arms.put_arm(daemon, "learn")
    daemon.call("PUT", "/v1/arms/ur5", example("ur5_dh.json"))
    for _ in range(2):
        place, log = arms.torque_log(daemon, path, 0.02)
        daemon.result_of(daemon.call("POST", place, log))
    plan = place.removesuffix("/feedback")
    sarsa = daemon.call("POST", "/v1/plans", example("plan.json") | {"solver": "sarsa"})["id"]
    return [
        *(f"/v1/arms/{name}" for name in ("ur5", "six", "six/learning", "six/feedback")),
        *(f"{plan}?period=0.25&revision={revision}" for revision in (1, 2)),
        *(place, f"/v1/plans/{sarsa}", f"/v1/q-tables/{sarsa}"),
    ]


def fill_fleets(daemon: Daemon) -> list[str]:
    recipe = {"policy": "trained", "preset": "classic", "decisions": 1000}
    daemon.result_of(daemon.call("POST", "/v1/trainings", recipe))
    model = (SOURCE / "tests/data/onnx/dueling_a2.onnx").read_bytes()
    labels = "behaviors=slow,stop&observation=client"
    daemon.call("POST", f"/v1/policies/uploaded/versions?{labels}", model)
    floor = {key: example("scenario.json")[key] for key in ("robot", "walls")}
    daemon.call("PUT", "/v1/fleets/floor", floor | {"policy": "trained"})
    for fleet in "default", "floor":
        for goal in 0, 9:
            state = {"robot": "Zoë's", "position": [0, 0], "goal": [goal, 0]}
            daemon.call("POST", f"/v1/fleets/{fleet}/decisions", state)
    time.sleep(2)  # for history to be written
    versions = [f"/v1/policies/{name}/versions/1" for name in ("trained", "uploaded")]
    return [*versions, "/v1/fleets/floor"]


def main() -> None:
    random.seed(1)
    path = arms.walk(3, 0.6)
    with Daemon() as daemon:
        places = [f"/v1/{name}" for name in LISTS] + fill_arms(daemon, path) + fill_fleets(daemon)
        version = daemon.query("PRAGMA user_version")[0]["user_version"]
        kept = SOURCE / f"tests/data/schema-{version}"
        kept.mkdir(exist_ok=True)
        (kept / "motiond.sqlite").unlink(missing_ok=True)
        run(MOTIOND, "backup", kept / "motiond.sqlite", "--db", daemon.db)
        (kept / "motiond.sqlite").chmod(0o644)
        said = {
            "token": daemon.token,
            "plan_request": arms.request(path, arms.TORQUE),
            "replies": {place: daemon.call("GET", place) for place in places},
            "rows": {name: daemon.query(f"SELECT * FROM {name}") for name in SQL_NAMES},
        }
        (kept / "said.json").write_text(json.dumps(said) + "\n")


if __name__ == "__main__":
    main()
