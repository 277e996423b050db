#!/usr/bin/env python3
"""A fleet manager's loop: four robots cross a hall, each to the opposite corner."""

import math
import sys
from dataclasses import dataclass

from motiond_client import Client

PERIOD = 0.05  # s
FLEET = {
    "robot": {"radius": 0.3, "max_speed": 1.5, "max_accel": 1.5},
    "period": PERIOD,
    # These robots are simulated, faster than real time. Leave this out for real ones.
    "clock": "shared",
    "obstacles": [{"position": [0.5, 0], "radius": 0.4}],
}


@dataclass
class Robot:
    name: str
    position: tuple[float, float]
    goal: tuple[float, float]
    velocity: tuple[float, float] = (0, 0)

    def state(self) -> dict[str, object]:
        return {
            "robot": self.name,
            "position": self.position,
            "velocity": self.velocity,
            "goal": self.goal,
        }

    def drive(self, vx: float, vy: float) -> None:
        """A real robot must also stop if no newer command comes within the reply's valid_for."""
        self.velocity = vx, vy
        self.position = self.position[0] + vx * PERIOD, self.position[1] + vy * PERIOD


def main() -> None:
    motiond = Client()
    motiond.call("PUT", "/v1/fleets/example", FLEET)
    corners = [(4, 3), (-4, 3), (-4, -3), (4, -3)]
    robots = [Robot(f"r{n}", (x, y), (-x, -y)) for n, (x, y) in enumerate(corners)]
    nearest = math.inf
    for step in range(round(60 / PERIOD)):
        batch = {"time": step * PERIOD, "robots": [robot.state() for robot in robots]}
        decisions = motiond.call("POST", "/v1/fleets/example/decisions", batch)["decisions"]
        for robot, decision in zip(robots, decisions):
            robot.drive(*decision["velocity"])
        gaps = (math.dist(a.position, b.position) for a in robots for b in robots if a is not b)
        nearest = min(nearest, *gaps)
        if all(decision["status"] == "arrived" for decision in decisions):
            print(f"All arrived after {step * PERIOD:.1f} s. Least spacing: {nearest:.2f} m.")
            return
    sys.exit("Some robots did not arrive.")


if __name__ == "__main__":
    main()
