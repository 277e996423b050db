"""Times each feature through each interface, on inputs from a fresh seed. `make bench` runs it."""

import argparse
import random
import sys
import time

import arms
import delays
import files
import fleets
import history
import training
from harness import Daemon, Failed, peer
from motiond_client import Refused
from table import heading

PARTS = {
    "planning": [arms.usual_plans, arms.other_plans, arms.concurrent_plans],
    "sampling": [arms.sampling],
    "feedback": [arms.feedback],
    "decisions": [fleets.decisions],
    "delays": [delays.delays],
    "training": [training.training],
    "history": [history.one_run],
    "files": [files.maps, files.policies],
    "growth": [arms.longer_paths, arms.more_plans, fleets.larger_floors],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.getrandbits(31))
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"{unknown.pop()} is not one of {', '.join(PARTS)}")
    start, failures = time.monotonic(), []
    with Daemon() as daemon:
        print(f"Seed {options.seed}. An idle daemon holds {daemon.megabytes():.0f} MB.")
    print("Times are CPU time, and medians where there are several, but for delays.")
    for variable in "TOPPRA", "SB3_PYTHON":
        if not peer(variable):
            print(f"${variable} is not set, so the ratios to that peer are left out.")
    for name in options.parts or PARTS:
        heading(name.capitalize())
        random.seed(f"{options.seed} {name}")  # so that a part alone gets the same inputs
        for measure in PARTS[name]:
            try:
                measure()
            except (Failed, Refused) as cause:
                failures.append(f"{measure.__name__} failed: {cause}")
    print(f"\nThis took {time.monotonic() - start:.0f} s.")
    sys.exit("\n".join(failures) or 0)


if __name__ == "__main__":
    main()
