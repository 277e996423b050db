"""Work for a daemon, so that its page has something to show."""

import random
import time
from xml.sax.saxutils import quoteattr

from harness import ROOT, until

PERIOD = 0.05
URDF = (ROOT / "etc/examples/arm.urdf").read_text()
ROBOT = {"radius": 0.3, "max_speed": 1.5, "max_accel": 1.5}


class Fleet:
    """Robots that do just as they are told, on a shared clock."""

    def __init__(self, daemon, name, routes, **floor):
        self.daemon, self.path, self.steps = daemon, f"/v1/fleets/{name}", 0
        self.states = [{"robot": robot, "position": route[0], "velocity": [0, 0], "route": route,
                        "speed": 1} for robot, route in routes.items()]
        daemon.call("PUT", self.path,
                    {"robot": ROBOT, "clock": "shared", "period": PERIOD, **floor})

    def drive(self, seconds, obstacles=(), real_time=False):
        start = time.monotonic()
        for step in range(round(seconds / PERIOD)):
            batch = {"time": self.steps * PERIOD, "robots": self.states, "obstacles": obstacles}
            decisions = self.daemon.call("POST", f"{self.path}/decisions", batch)["decisions"]
            for state, decision in zip(self.states, decisions):
                state["velocity"] = decision["velocity"]
                state["position"] = [at + PERIOD * speed
                                     for at, speed in zip(state["position"], state["velocity"])]
            self.steps += 1
            if real_time:
                time.sleep(max(0, start + (step + 1) * PERIOD - time.monotonic()))
        return decisions

    def await_history(self):
        newest = f"/v1/decisions?fleet={self.path.split('/')[-1]}&order=newest&limit=1"
        until(lambda: [row for row in self.daemon.call("GET", newest)["decisions"]
                       if row["time"] > (self.steps - 1.5) * PERIOD])


def blocked_lane(daemon, follower="amr-7"):
    """A robot waits in a narrow lane behind amr-2, and arrives once that has moved on."""
    walls = [[[-40, side], [50, side]] for side in (-0.6, 0.6)]
    fleet = Fleet(daemon, "lane", {follower: [[0, 0], [6, 0]], "amr-2": [[3.5, 0], [3.51, 0]]},
                  walls=walls, policy="rule")
    fleet.drive(7)
    fleet.states[1]["route"] = [[3.5, 0], [9, 0]]
    fleet.drive(12)
    fleet.await_history()
    return fleet


def overloaded_arm(daemon, joint_names=None):
    """Plans for the example arm, and logs a run that took 8% more torque than planned."""
    urdf = URDF
    for old, new in (joint_names or {}).items():
        urdf = urdf.replace(f'<joint name="{old}"', f"<joint name={quoteattr(new)}")
    daemon.call("PUT", "/v1/arms/six", {"urdf": urdf, "dynamics": "exact"})
    waypoints = [[0, 0, 0, 0, 0, 0], [1.2, 0.9, 0.6, 0.5, 0.8, 0.4], [2.2, 0.2, 1.6, -0.6, 0.2, 1],
                 [2.6, 1.3, 0.4, 0.3, -0.5, 1.4]]
    plan = daemon.call("POST", "/v1/plans", {"arm": "six", "period": 0.004, "torque": True,
                                             "path": {"waypoints": waypoints, "fit": "spline"}})
    noise = random.Random(1)
    torque = [[1.08 * value + noise.gauss(0, 0.3) for value in row]
              for row in plan["trajectory"]["torque"]]
    log = {"unit": "Nm", "time": plan["trajectory"]["time"], "torque": torque}
    daemon.client.result_of(daemon.call("POST", f"/v1/plans/{plan['id']}/feedback", log))
    return plan["id"]
