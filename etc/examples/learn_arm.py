#!/usr/bin/env python3
"""The plan, run and feedback loop, for a lever that is heavier than its model says."""

import math
import random
from typing import Any

from motiond_client import Client

MOST_TORQUE = 40  # Nm
ARM = {
    "dh": {
        "convention": "modified",
        "joints": [{"name": "lift", "alpha": math.pi / 2, "mass": 4, "center": [0.4, 0, 0]}],
    },
    "limits": {"velocity": 3, "torque": MOST_TORQUE},
}
MOVE = {"arm": "lever", "period": 0.002, "path": {"waypoints": [[-1], [1.2], [-0.5]]}}


def run(trajectory: Any) -> list[list[float]]:
    """Stands for the controller: it runs the motion, and logs each joint's torque."""
    mass, reach, drag = 5.5, 0.42, 0.8
    samples = zip(trajectory["position"], trajectory["velocity"], trajectory["acceleration"])
    return [
        [mass * reach * (reach * a + 9.81 * math.cos(q)) + drag * v + random.gauss(0, 0.1)]
        for (q,), (v,), (a,) in samples
    ]


def main() -> None:
    random.seed(1)
    motiond = Client()
    motiond.call("PUT", "/v1/arms/lever", ARM)
    for _ in range(4):
        plan = motiond.call("POST", "/v1/plans", MOVE)  # the same request finds what was learned
        torque = run(plan["trajectory"])
        log = {
            "revision": plan["revision"],
            "unit": "Nm",
            "time": plan["trajectory"]["time"],
            "torque": torque,
        }
        motiond.result_of(motiond.call("POST", f"/v1/plans/{plan['id']}/feedback", log))
        share = max(abs(value) for (value,) in torque) / MOST_TORQUE
        print(f"Revision {plan['revision']} took {plan['duration']:.2f} s, at {share:.0%} torque.")


if __name__ == "__main__":
    main()
