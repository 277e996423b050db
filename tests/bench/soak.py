"""500 robots at 20 Hz, and each second a plan with its torque log. `make soak` runs it.

It fails on any error, on memory that grows or passes 150 MB, and on a database over its size.
"""

import sys
import time
from statistics import mean

import arms
from delays import start_robots, waits_of
from harness import Daemon
from table import seconds

ROBOTS, MOST_MEGABYTES, DATABASE_MIB = 500, 150, 256


def soak(daemon: Daemon, duration: int) -> dict[str, bool]:
    """Returns each promise, and whether it held."""
    arms.put_arm(daemon, "learn")
    robots, start = start_robots(daemon, ROBOTS, 1, duration), time.monotonic()
    memory, largest = [], 0.0
    for turn in range(duration):
        if turn % 4 == 0:
            path = arms.walk(4, 0.6)
        daemon.call("POST", *arms.torque_log(daemon, path, 0.004))
        memory.append(daemon.megabytes("VmRSS"))
        largest = max(largest, daemon.metric("database_bytes") / 2**20)
        time.sleep(max(0, start + turn + 1 - time.monotonic()))
    waits = waits_of(robots)
    quarters = [mean(memory[n * duration // 4:(n + 1) * duration // 4]) for n in range(4)]
    while daemon.metric('unfinished_jobs{kind="feedback"}'):
        time.sleep(0.1)
    failed = daemon.query("SELECT id, cause FROM jobs WHERE state != 'done'")
    complaints = daemon.log.read_text().splitlines()[1:]
    print(f"{waits['decisions']:,} decisions and {duration} logs in {waits['seconds']:.0f} s,",
          f"with {daemon.cpu() / duration:.0%} of a core")
    print("Waits:", ", ".join(f"{key} {seconds(waits[key])}" for key in ("median", "p99", "worst")))
    print("MB by quarter:", *(f"{q:.1f}" for q in quarters), f"and peak {daemon.megabytes():.1f}")
    print(f"Database and WAL: at most {largest:.1f} of {DATABASE_MIB} MiB")
    return {
        "the robots kept their rate": waits["seconds"] < duration + 1,
        "memory is small": daemon.megabytes() < MOST_MEGABYTES,
        "memory is flat": quarters[3] < 1.1 * quarters[1],
        "the database is within its size": largest <= DATABASE_MIB,
        "no history was dropped": not daemon.metric("history_dropped_total"),
        f"no job failed: {failed[:3]}": not failed,
        f"nothing was logged: {complaints[:3]}": not complaints,
    }


def main() -> None:
    with Daemon(f"--history-megabytes={DATABASE_MIB}") as daemon:
        promises = soak(daemon, int(sys.argv[1]) if sys.argv[1:] else 1200)
    if broken := [promise for promise, held in promises.items() if not held]:
        sys.exit("It is not true that " + "; nor that ".join(broken))
    print("The soak passed.")


if __name__ == "__main__":
    main()
