"""Gradient steps alone, and whole trainings with their simulation and validation."""

import json
import os
import random
import time
from pathlib import Path

from harness import MOTIOND, Daemon, library, peer, run, save
from table import Ratio, report


def training() -> None:
    work, python = "Gradient steps, 2×64, batch 64", peer("SB3_PYTHON")
    theirs = 0.0
    if python:
        done = run(*python, Path(__file__).with_name("sb3_steps.py"))
        theirs = done.numbers()[0][0]
        report(work, "SB3", f"{theirs:,.0f}/CPU-s", done.megabytes)

    def report_rate(work: str, through: str, rate: float, peak: float, goal: float | None) -> None:
        ratio = Ratio(rate / theirs, "Stable-Baselines3's", least=goal) if theirs else None
        report(work, through, f"{rate:,.0f}/CPU-s", peak, ratio)

    done = library("steps", 40_000)
    report_rate(work, "library", done.numbers()[0][0], done.megabytes, 40)
    for preset, decisions in ("classic", 50_000), ("warehouse", 300_000):
        work = f"Steps within a {preset} training of {decisions:,}"
        recipe = {"preset": preset, "decisions": decisions, "seed": random.getrandbits(31)}
        start = time.monotonic()
        done = run(MOTIOND, "train", save("recipe.json", recipe), "--quiet", "--output", os.devnull)
        elapsed = time.monotonic() - start
        steps = json.loads(done.output)["curve"][-1]["updates"]
        report_rate(work, "command", steps / done.cpu, done.megabytes, None)
        report("  wall time", "command", elapsed, 0, Ratio(done.cpu / elapsed, "a core in use"))
        with Daemon() as daemon:
            daemon.result_of(daemon.call("POST", "/v1/trainings", recipe | {"policy": "ours"}))
            report_rate(work, "HTTP", steps / daemon.cpu(), daemon.megabytes(), None)
