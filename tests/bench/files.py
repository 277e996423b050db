"""Maps and ONNX files."""

import os
import random
from functools import partial
from statistics import median

from harness import MOTIOND, ROBOT, SCRATCH, SOURCE, Daemon, encode, run
from table import report

CELL = 0.05  # m


def racks(side: int) -> str:
    """A Moving AI map of that many cells a side, with a rack in most squares of 50."""
    rows = []
    for _ in range(side // 50):
        widths = (random.randrange(40) for _ in range(side // 50))
        rows += ["." * side] * 30 + ["".join(("@" * width).ljust(50, ".") for width in widths)] * 20
    return f"type octile\nheight {side}\nwidth {side}\nmap\n" + "\n".join(rows) + "\n"


def maps() -> None:
    for side in 500, 3500:
        work, text = f"A map of {side:,} × {side:,} cells", racks(side)
        (SCRATCH / "racks.map").write_text(text)
        done = run(MOTIOND, "map", SCRATCH / "racks.map", "--cell", CELL, "--output", os.devnull)
        report(work, "command", done.cpu, done.megabytes)
        with Daemon() as daemon:
            fleet = encode({"robot": ROBOT, "map": {"moving_ai": text, "cell": CELL}})
            cost = daemon.cpu_for(partial(daemon.send, "PUT", "/v1/fleets/hall", fleet))
            report(work, "HTTP", cost, daemon.megabytes())


def policies() -> None:
    with Daemon() as daemon:

        def measure(work: str, place: str, body: bytes) -> None:
            post = partial(daemon.send, "POST", f"/v1/policies/ours/{place}", body)
            cost = median(daemon.cpu_for(post) for _ in range(11))
            report(work, "HTTP", cost, daemon.megabytes())

        model = (SOURCE / "etc/policies/default.onnx").read_bytes()
        measure("Uploading the default policy", "versions", model)
        inputs = daemon.call("GET", "/v1/policies/ours")["inputs"]
        for count in 1, 10_000:
            rows = [[round(random.gauss(0, 1), 4) for _ in range(inputs)] for _ in range(count)]
            measure(f"Evaluating it, {count:,} at once", "evaluate", encode({"observations": rows}))
