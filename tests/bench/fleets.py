"""What a decision costs, and how that grows."""

import json
import math
import random
import re
import socket
import subprocess
import time
from functools import partial
from statistics import median
from typing import Any, Callable

from harness import MOTIOND, ROBOT, SCRATCH, Daemon, Failed, cpu_of, encode, library, run, save
from table import Ratio, report

BATCH, SPACING, ROW = 256, 3.0, 16
DECISIONS = "/v1/fleets/default/decisions"
RUN_PAGE = "/v1/decisions?run=7&limit=500"
FLAT = 1.25  # the most that the cost of one decision may grow, which is about the noise of a run

NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http { access_log off; keepalive_requests 100000000; client_body_temp_path .; proxy_temp_path .;
  fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server { listen 127.0.0.1:%d; return 200 '{"behavior":"track","velocity":[0.1,0.2]}'; } }"""
WRK = """local turn, requests = 0, {}
function init()
  for i, body in ipairs({%s}) do requests[i] = wrk.format("POST", nil, nil, body) end
end
function request()
  turn = turn %% #requests + 1
  return requests[turn]
end"""


def near(x: float, y: float, reach: float) -> list[float]:
    return [round(value + random.uniform(-reach, reach), 3) for value in (x, y)]


def states(count: int) -> list[dict[str, Any]]:
    """Robots in lanes, each on its way to a far goal."""
    places = (near(SPACING * (n % ROW), SPACING * (n // ROW), 0.2) for n in range(count))
    return [
        {"robot": f"r{n}", "position": [x, y], "velocity": near(0.8, 0, 0.05), "goal": [x + 60, y]}
        for n, (x, y) in enumerate(places)
    ]


def singles(count: int = 64) -> list[Any]:
    """Each senses four obstacles, of which one is in its way."""

    def sensed(x: float, y: float) -> list[Any]:
        spots = (1.9, 0), (1.3, -1.5), (-1.5, 1.5), (4.5, 1.4)
        return [{"position": near(x + a, y + b, 0.15), "radius": 0.25} for a, b in spots]

    return [state | {"obstacles": sensed(*state["position"])} for state in states(count)]


def batches(count: int = BATCH) -> list[Any]:
    robots = states(count)
    return [{"robots": robots[first:first + BATCH]} for first in range(0, count, BATCH)]


def flood(url: str, token: str, bodies: list[Any], links: int, duration: int) -> int:
    """Posts the bodies in turn, as fast as they are answered. Returns how many were."""
    script = SCRATCH / "load.lua"
    script.write_text(WRK % ",".join(json.dumps(encode(body).decode()) for body in bodies))
    options = ["-t1", f"-c{links}", f"-d{duration}s", "-H", f"Authorization: Bearer {token}"]
    output = run("wrk", *options, "-s", script, url).output
    count = re.search(r"(\d+) requests in", output)
    if not count or "Non-2xx" in output or "Socket errors" in output:
        raise Failed(f"requests failed: {output}")
    return int(count[1])


def nginx_cost() -> float:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (SCRATCH / "nginx.conf").write_text(NGINX % port)
    command = ["nginx", "-e", "stderr", "-p", str(SCRATCH), "-c", "nginx.conf"]
    with subprocess.Popen(command) as nginx:
        try:
            time.sleep(0.5)
            before = cpu_of(nginx.pid)
            count = flood(f"http://127.0.0.1:{port}/", "x" * 72, singles(), 64, 4)
            return (cpu_of(nginx.pid) - before) / count
        finally:
            nginx.terminate()


def await_history(daemon: Daemon) -> None:
    time.sleep(0.3)
    while daemon.metric("history_waiting_bytes") > 1e6:
        time.sleep(0.1)
    if daemon.metric("history_dropped_total"):
        raise Failed("history was dropped, so its cost was not measured")


def decision_cost(daemon: Daemon, bodies: list[Any], duration: int = 4) -> float:
    """CPU for each decision, with the writing of its history."""
    decided, before = daemon.metric("decisions_total"), daemon.cpu()
    links = 4 if "robots" in bodies[0] else 64
    flood(daemon.url + DECISIONS, daemon.token, bodies, links, duration)
    await_history(daemon)
    return (daemon.cpu() - before) / (daemon.metric("decisions_total") - decided)


def decisions() -> None:
    nginx = nginx_cost()
    report("A fixed reply", "nginx", nginx)
    for work, bodies, goal in [
        ("A logged decision", singles(), 3),
        (f"A logged decision, in a batch of {BATCH}", batches(), 1),
    ]:
        with Daemon() as daemon:
            cost = decision_cost(daemon, bodies)
            ratio = Ratio(cost / nginx, "nginx's CPU", most=goal)
            report(work, "HTTP", cost, daemon.megabytes(), ratio)
    for count, steps in (16, 400), (2560, 40):
        work = f"A decision, among {count:,} moving robots"
        routes = [{"route": [state["position"], state["goal"]]} for state in states(count)]
        scenario = save("floor.json", {"robot": ROBOT, "horizon_s": steps / 20, "robots": routes})
        done = run(MOTIOND, "simulate", scenario, "--policy", "default")
        cost = done.cpu / count / steps
        report(work, "command", cost, done.megabytes, Ratio(cost / nginx, "nginx's CPU"))
        done = library("decisions", scenario, steps)
        cost = done.numbers()[0][0]
        report(work, "library", cost, done.megabytes, Ratio(cost / nginx, "nginx's CPU"))


def walls(count: int) -> list[Any]:
    """Short ones between the lanes, equally dense however many there are."""
    side = math.isqrt(count)
    places = ((SPACING * (n % side), SPACING * (n // side + 0.5)) for n in range(count))
    return [[near(x, y, 0.1), near(x + 1, y, 0.1)] for x, y in places]


def report_flat(work: str, least: int, measure: Callable[[Daemon, int], float]) -> None:
    earlier = 0.0
    for count in least, 10 * least:
        with Daemon() as daemon:
            cost = measure(daemon, count)
            ratio = Ratio(cost / earlier, "a tenth of them", most=FLAT) if earlier else None
            report(f"A decision, among {count:,} {work}", "HTTP", cost, daemon.megabytes(), ratio)
        earlier = cost


def larger_floors() -> None:
    def among_robots(daemon: Daemon, count: int) -> float:
        return decision_cost(daemon, batches(count), 3)

    def among_walls(daemon: Daemon, count: int) -> float:
        daemon.call("PUT", "/v1/fleets/default", {"robot": ROBOT, "walls": walls(count)})
        return decision_cost(daemon, batches(), 3)

    def after_history(daemon: Daemon, count: int) -> float:
        body = encode(batches()[0])
        for _ in range(count // BATCH):
            daemon.send("POST", DECISIONS, body)
        await_history(daemon)
        page = median(daemon.cpu_for(partial(daemon.send, "GET", RUN_PAGE)) for _ in range(5))
        report(f"500 rows of a run, among {count:,} logged", "HTTP", page)
        return decision_cost(daemon, singles(), 3)

    report_flat("robots", BATCH, among_robots)
    report_flat("walls", 1000, among_walls)
    report_flat("logged", 200_000, after_history)
