#!/usr/bin/python3
"""Compares jerk-limited durations with a slow reference that shares nothing with the planner.

The reference is sequential linear programming on a fine grid, with finite differences for the
derivatives of x = (ds/dt)^2, on random splines under velocity, acceleration and jerk limits.

usage: jerk_reference.py MOTIOND [CASES [SEED]]
"""

import json
import subprocess
import sys
from dataclasses import dataclass
from statistics import median

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.interpolate import CubicSpline
from scipy.optimize import linprog

Array = NDArray[np.float64]

STAGES = 1000
MOST_ROUNDS = 12


@dataclass
class Case:
    waypoints: Array
    velocity: Array
    acceleration: Array
    jerk: Array


def random_case(random: np.random.Generator) -> Case:
    joints = int(random.choice([2, 6, 7]))
    acceleration = random.uniform(4, 15, joints)
    return Case(
        random.uniform(-1.5, 1.5, (int(random.integers(4, 9)), joints)),
        random.uniform(1.5, 3.5, joints),
        acceleration,
        acceleration * 10 ** random.uniform(0.3, 2.3),
    )


def stage_times(s: Array, x: Array) -> Array:
    """The first stage and the last have constant jerk, and the others constant acceleration."""
    times: Array = 2 * np.diff(s) / (np.sqrt(x[:-1]) + np.sqrt(x[1:]))
    times[[0, -1]] *= 1.5
    return times


def differences(s: Array) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
    """Three-point first and second derivatives at the inner nodes; x is 0 at both ends."""
    before, after = np.diff(s)[:-1], np.diff(s)[1:]
    both = before + after

    def banded(left: Array, own: Array, right: Array) -> sparse.csr_matrix:
        return sparse.diags([left[1:], own, right[:-1]], [-1, 0, 1], format="csr")

    return (
        banded(-after / (before * both), 1 / before - 1 / after, before / (after * both)),
        banded(2 / (before * both), -2 / (before * after), 2 / (after * both)),
    )


def reference_duration(case: Case) -> float:
    # Nodes crowd toward the ends as a motion from rest does, so that stages take about equal time.
    even = np.linspace(0, 1, STAGES + 1)
    s = np.concatenate([[0], np.cumsum(np.minimum(even * (1 - even), 0.09)[1:-1] ** 2)])
    s = np.concatenate([s, [s[-1] + s[1]]])
    s /= s[-1]
    curve = CubicSpline(np.linspace(0, 1, len(case.waypoints)), case.waypoints)
    slope, bend, twist = (curve(s[1:-1], order).T for order in (1, 2, 3))
    first, second = differences(s)
    scale = sparse.diags
    accelerations = [
        (scale(d1 / 2) @ first + scale(d2)) / most
        for d1, d2, most in zip(slope, bend, case.acceleration)
    ]
    jerks = [
        (scale(d1 / 2) @ second + scale(1.5 * d2) @ first + scale(d3)) / most
        for d1, d2, d3, most in zip(slope, bend, twist, case.jerk)
    ]
    cap = (np.abs(slope) / case.velocity[:, None]).max(axis=0) ** -2
    # Differences would not see a jump in acceleration at rest. This is what a ramp can reach.
    per_jerk = (np.abs(slope) / case.jerk[:, None]).max(axis=0)
    cap[[0, -1]] = (4.5 * s[1] ** 2 / per_jerk[[0, -1]]) ** (2 / 3)
    guess = np.minimum(cap, 0.1 * (s * (1 - s))[1:-1] ** (4 / 3))
    duration = np.inf
    for _ in range(MOST_ROUNDS):
        # The unknowns are shares of the guess. |jerk row| <= 1 / sqrt(x) takes that root's tangent.
        share, root = scale(guess), scale(guess**0.5)
        rows = [sign * row @ share for row in accelerations for sign in (1, -1)]
        half = sparse.identity(len(guess)) / 2
        rows += [(sign * root @ row @ share + half) / 1.5 for row in jerks for sign in (1, -1)]
        matrix = sparse.vstack(rows)
        times = stage_times(s, np.pad(guess, 1))
        solution = linprog(
            -(times[:-1] + times[1:]) / times.mean(),
            A_ub=matrix,
            b_ub=np.ones(matrix.shape[0]),
            bounds=np.column_stack([np.full(len(guess), 1e-3), cap / guess]),
        )
        if not solution.success:
            sys.exit(f"the reference failed: {solution.message}")
        guess = guess * solution.x
        last, duration = duration, float(stage_times(s, np.pad(guess, 1)).sum())
        if abs(last / duration - 1) < 1e-4:
            return duration
    sys.exit("the reference did not settle")


def check_reference() -> None:
    """On a straight move that reaches every limit, it must give the S-curve."""
    line = Case(np.array([[0.0], [5.0]]), np.array([2.0]), np.array([2.0]), np.array([4.0]))
    if abs((share := reference_duration(line) / (5 / 2 + 2 / 2 + 2 / 4)) - 1) > 0.003:
        sys.exit(f"the reference takes {share:.4f} times the closed form")


def planned(motiond: str, case: Case) -> tuple[float, float]:
    """The duration, and the seconds that planning took."""
    kinds = "velocity", "acceleration", "jerk"
    request = {
        "joint_names": [f"j{j}" for j in range(len(case.velocity))],
        "limits": {kind: getattr(case, kind).tolist() for kind in kinds},
        "path": {"fit": "spline", "waypoints": case.waypoints.tolist()},
        "samples": False,
    }
    reply = subprocess.check_output([motiond, "plan", "-"], input=json.dumps(request), text=True)
    plan = json.loads(reply)
    return float(plan["duration"]), float(plan["planning_seconds"])


def main() -> None:
    if not 2 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 20
    random = np.random.default_rng(int(sys.argv[3]) if len(sys.argv) > 3 else None)
    check_reference()
    gaps, costs = [], []
    for _ in range(count):
        case = random_case(random)
        (duration, seconds), reference = planned(sys.argv[1], case), reference_duration(case)
        gaps.append(100 * (duration / reference - 1))
        costs.append(1e3 * seconds)
        print(f"{case.waypoints.shape}: {duration:.4f} s, and the reference {reference:.4f} s")
    for title, values in ("% above the reference", gaps), ("ms of planning", costs):
        print(f"{title}: {min(values):.2f} to {max(values):.2f}, median {median(values):.2f}")
    sys.exit(max(gaps) > 3)


if __name__ == "__main__":
    main()
