"""How long moving robots wait for their decisions."""

import json
import os
import random
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Callable

import arms
from fleets import await_history
from harness import BUILD, Daemon, Failed, on_core
from motiond_client import Client
from table import Ratio, report, seconds


def start_robots(
    daemon: Daemon, count: int, batch: int, duration: int, core: int | None = None
) -> subprocess.Popen[bytes]:
    arguments = BUILD / "tests/bench/robots", daemon.port, count, batch, duration
    command = on_core(core) + [str(word) for word in (*arguments, random.getrandbits(31))]
    environment = os.environ | {"MOTIOND_TOKEN": daemon.token}
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)


def waits_of(robots: subprocess.Popen[bytes]) -> Any:
    output = robots.communicate()[0]
    if robots.returncode:
        raise Failed("the robots failed")
    return json.loads(output)


def busy_waits(daemon: Daemon, count: int, duration: int) -> Any:
    """While one client plans without a pause, another sends logs, and a policy trains."""
    done = threading.Event()

    def repeat(work: Callable[[Client], object]) -> None:
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))  # of this thread
        client = Client(daemon.url, daemon.token)
        while not done.is_set():
            work(client)

    def plan(client: Client) -> None:
        client.call("POST", "/v1/plans", arms.request(arms.walk(30, 0.3), arms.TORQUE))

    def report_log(client: Client) -> None:
        client.call("POST", *arms.torque_log(client, arms.walk(5, 0.7), 0.004))

    arms.put_arm(daemon, "learn")
    training = daemon.call("POST", "/v1/trainings", {"policy": "busy", "preset": "warehouse"})
    with ThreadPoolExecutor() as pool:
        clients = [pool.submit(repeat, work) for work in (plan, report_log)]
        try:
            waits = waits_of(start_robots(daemon, count, 1, duration, core=1))
        finally:
            done.set()
        for client in clients:
            client.result()
    if daemon.call("GET", f"/v1/jobs/{training['id']}")["state"] != "running":
        raise Failed("the training did not last")
    return waits


def delays() -> None:
    """The daemon has one core, and the robots the other."""
    for count, batch, goal in (1000, 1, 0.01), (4000, 250, 0.05):
        with Daemon(core=0) as daemon:
            waits = waits_of(start_robots(daemon, count, batch, 10, core=1))
            work = f"{count:,} robots at 20 Hz, {batch} a request: p99"
            ratio = Ratio(waits["p99"] / goal, seconds(goal), most=1)
            report(work, "HTTP", waits["p99"], daemon.megabytes(), ratio)
            report(f"  median, with {daemon.cpu() / 10:.0%} of a core", "HTTP", waits["median"])
            await_history(daemon)
    with Daemon(core=0) as daemon:
        idle = waits_of(start_robots(daemon, 200, 1, 10, core=1))["p99"]
        report("200 robots at 20 Hz: p99", "HTTP", idle, daemon.megabytes())
        busy = busy_waits(daemon, 200, 10)["p99"]
        ratio = Ratio(busy / idle, "the idle daemon's", most=3)
        report("  beside plans, feedback and training", "HTTP", busy, daemon.megabytes(), ratio)
