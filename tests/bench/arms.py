"""Planning, sampling and feedback. Paths are for the six joints of the example arm."""

import math
import os
import random
import time
from array import array
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median
from typing import Any, Callable

from harness import MOTIOND, SCRATCH, URDF, Daemon, encode, library, peer, run, save
from motiond_client import Client
from table import Ratio, report

Waypoints = list[list[float]]

JOINTS = 6
KINEMATIC = {"velocity": [3, 3, 3, 3.2, 3.2, 3.2], "acceleration": [8, 8, 10, 15, 15, 15]}
TORQUE = {"velocity": KINEMATIC["velocity"], "torque": [120, 120, 60, 16, 16, 16]}  # the URDF's
PEER_STAGES, OPTIMUM_STAGES = 1000, 16000
WARM_UP_PLANS = 300  # until then a new database's WAL and the page caches are still growing


def walk(count: int, stride: float) -> Waypoints:
    """Steps of up to `stride` rad, drawn back toward zero."""
    rows = [[random.uniform(-0.5, 0.5) for _ in range(JOINTS)]]
    while len(rows) < count:
        rows.append([round(0.7 * q + random.uniform(-stride, stride), 6) for q in rows[-1]])
    return rows


def waves(count: int, step: float, noise: float = 0) -> Waypoints:
    """Sums of sines, `step` seconds apart, as a recording or a smoothed plan has."""
    shapes = [(random.uniform(0.3, 1.5), random.uniform(0, 7)) for _ in range(JOINTS)]
    angles = ([rate * i * step + phase for rate, phase in shapes] for i in range(count))
    return [
        [round(0.7 * math.sin(a) + 0.2 * math.sin(2.3 * a) + random.gauss(0, noise), 7) for a in at]
        for at in angles
    ]


def usual_path() -> Waypoints:
    """As planners send them: a few far waypoints, a short walk, or a sampled smooth curve."""
    few, some, many = random.randint(4, 6), random.randint(8, 30), random.randint(30, 100)
    return random.choice([walk(few, 0.9), walk(few, 0.9), walk(some, 0.3), waves(many, 6 / many)])


def request(waypoints: Waypoints, limits: Any, fit: str = "spline", **more: Any) -> dict[str, Any]:
    names = [f"q{joint}" for joint in range(JOINTS)]
    bare = {"joint_names": names, "limits": limits}
    path = {"path": {"fit": fit, "waypoints": waypoints}, "samples": False}
    return path | ({"arm": "six"} if "torque" in limits else bare) | more


def put_arm(daemon: Client, dynamics: str = "exact") -> None:
    daemon.call("PUT", "/v1/arms/six", {"urdf": URDF.read_text(), "dynamics": dynamics})


def case_file(paths: list[Waypoints], limits: Any, fit: str = "spline") -> str:
    arm = {"urdf": str(URDF)} if "torque" in limits else {}
    return str(save("cases.json", {"fit": fit, "limits": limits, "paths": paths} | arm))


def by_http(daemon: Daemon, requests: list[Any]) -> tuple[list[float], list[Any]]:
    """The daemon's CPU for each, and the plans."""
    costs, plans = [], []
    for body in map(encode, requests):
        before = daemon.cpu()
        plan = daemon.call("POST", "/v1/plans", body)
        plans.append(daemon.result_of(plan) if "state" in plan else plan)
        costs.append(daemon.cpu() - before)
    return costs, plans


def by_command(document: Any, *options: str) -> tuple[float, float]:
    """CPU, and peak memory."""
    arm = ["--arm", URDF, "--dynamics", "exact"] if "arm" in document else []
    done = run(MOTIOND, "plan", save("plan.json", document), *arm, *options, "--output", os.devnull)
    return done.cpu, done.megabytes


def greatest_share(daemon: Daemon, plan: Any, limits: Any) -> float:
    """Of any limit, in the samples that a controller would get."""
    torque = "torque" in limits
    query = f"format=float64&period=0.0005&samples=true&torque={str(torque).lower()}"
    values = array("d", daemon.send("GET", f"/v1/plans/{plan['id']}?{query}"))
    kinds = ["position", "velocity", "acceleration"] + ["torque"] * torque
    width = 1 + JOINTS * len(kinds)
    return max(
        abs(value) / float(limit)
        for kind in limits
        for joint, limit in enumerate(limits[kind])
        for value in values[1 + JOINTS * kinds.index(kind) + joint::width]
    )


def beside_toppra(work: str, limits: Any, planning_goal: float, request_goal: float) -> None:
    paths = [usual_path() for _ in range(101)]
    cases, toppra = case_file(paths, limits), peer("TOPPRA")
    theirs = run(*toppra, cases, PEER_STAGES) if toppra else None

    def faster(costs: list[float], goal: float | None = None) -> Ratio | None:
        if not theirs:
            return None
        ratios = (row[0] / cost for row, cost in zip(theirs.numbers(), costs))
        return Ratio(median(ratios), "less CPU than toppra", least=goal)

    if theirs:
        report(work, "toppra", median(row[0] for row in theirs.numbers()), theirs.megabytes)
    own = library("plans", cases)
    costs = [row[0] for row in own.numbers()]
    report(work, "library", median(costs), own.megabytes, faster(costs, planning_goal))
    with Daemon() as daemon:
        put_arm(daemon)
        by_http(daemon, [request(usual_path(), limits) for _ in range(WARM_UP_PLANS)])
        costs, plans = by_http(daemon, [request(path, limits) for path in paths])
        report(work, "HTTP", median(costs), daemon.megabytes(), faster(costs, request_goal))
        share = max(greatest_share(daemon, plan, limits) for plan in plans)
    commands = [by_command(request(path, limits)) for path in paths]
    costs = [cpu for cpu, _ in commands]
    report(work, "command", median(costs), max(peak for _, peak in commands), faster(costs))
    report("  greatest sample", "HTTP", "", 0, Ratio(share, "its limit", most=1))
    if toppra:
        optima = run(*toppra, case_file(paths[:31], limits), OPTIMUM_STAGES).numbers()
        solved = ((plan, row[1]) for plan, row in zip(plans, optima) if math.isfinite(row[1]))
        over = median(plan["duration"] / optimum for plan, optimum in solved)
        report("  duration", "HTTP", "", 0, Ratio(over, "toppra's, finely divided", most=1.002))


def usual_plans() -> None:
    beside_toppra("Usual spline, kinematic limits", KINEMATIC, 5, 2.5)
    beside_toppra("Usual spline, torque limits", TORQUE, 10, 6)


def other_plans() -> None:
    jerk = KINEMATIC | {"jerk": [100] * JOINTS}
    for work, limits, fit, solver in [
        ("Polyline of 5, torque limits", TORQUE, "polyline", "reach"),
        ("Spline of 5, by SARSA", TORQUE, "spline", "sarsa"),
        ("Spline of 5, jerk limits", jerk, "spline", "reach"),
    ]:
        requests = [request(walk(5, 0.9), limits, fit, solver=solver) for _ in range(11)]
        with Daemon() as daemon:
            put_arm(daemon)
            report(work, "HTTP", median(by_http(daemon, requests)[0]), daemon.megabytes())
        commands = [by_command(document) for document in requests]
        report(work, "command", median(c for c, _ in commands), max(peak for _, peak in commands))


def concurrent_plans() -> None:
    def rate(daemon: Daemon, clients: int) -> float:
        def post(share: list[bytes]) -> None:
            client = Client(daemon.url, daemon.token)
            for body in share:
                client.send("POST", "/v1/plans", body)

        bodies = [encode(request(walk(60, 0.3), TORQUE)) for _ in range(200)]
        start = time.monotonic()
        with ThreadPoolExecutor(clients) as pool:
            list(pool.map(post, (bodies[i::clients] for i in range(clients))))
        return len(bodies) / (time.monotonic() - start)

    with Daemon() as daemon:
        put_arm(daemon)
        alone, together = rate(daemon, 1), rate(daemon, 4)
        gain = Ratio(together / alone, "the rate of one client")
        report("Walks of 60, from 4 clients", "HTTP", f"{together:.0f}/s", daemon.megabytes(), gain)


def sampling() -> None:
    for count, turns in (3000, 101), (300_000, 3):
        work, path = f"{count:,} × 19 numbers", walk(5, 0.9)
        usual = count == 3000
        sampled = library("samples", case_file([path], KINEMATIC), count, turns)
        (own, dumps), = sampled.numbers()
        report(work, "json_dumps", dumps)
        report(work, "library", own, 0, Ratio(dumps / own, "less CPU than json_dumps"))
        # The goals are 2 ms and 0.3 ms, where json_dumps takes 21 ms.
        for form, goal in ("json", 10.5), ("float64", 70), ("csv", None):
            with Daemon() as daemon:
                plan = daemon.call("POST", "/v1/plans", request(path, KINEMATIC))
                period = plan["duration"] / (count - 1.5)
                url = f"/v1/plans/{plan['id']}?period={period}&format={form}"
                fetch = partial(daemon.send, "GET", url)
                cost = median(daemon.cpu_for(fetch) for _ in range(turns))
                ratio = Ratio(dumps / cost, "less CPU than json_dumps", goal if usual else None)
                report(f"{work}, as {form}", "HTTP", cost, daemon.megabytes(), ratio)
            document = request(path, KINEMATIC, samples=True, period=period, format=form)
            cost, peak = min(by_command(document) for _ in range(3))
            ratio = Ratio(dumps / cost, "less CPU than json_dumps")
            report(f"{work}, as {form}", "command", cost, peak, ratio)


def torque_log(client: Client, path: Waypoints, period: float) -> tuple[str, bytes]:
    """Plans the path. Returns where to post its log, and the log: the prediction, with noise."""
    document = request(path, TORQUE, samples=True, torque=True, period=period)
    plan = client.call("POST", "/v1/plans", document)
    samples = plan["trajectory"]
    torque = [[round(random.gauss(value, 0.05), 3) for value in row] for row in samples["torque"]]
    log = {"revision": plan["revision"], "unit": "Nm", "time": samples["time"]}
    return f"/v1/plans/{plan['id']}/feedback", encode(log | {"torque": torque})


def feedback_costs(daemon: Daemon, path: Waypoints, period: float, logs: int) -> float:
    costs = []
    for _ in range(logs):
        place, log = torque_log(daemon, path, period)
        before = daemon.cpu()
        daemon.result_of(daemon.call("POST", place, log))
        costs.append(daemon.cpu() - before)
    return median(costs)


def learned_plan_cost(daemon: Daemon, count: int) -> float:
    return median(by_http(daemon, [request(walk(count, 0.7), TORQUE) for _ in range(21)])[0])


def feedback() -> None:
    for count, period, earlier in (14, 0.002, 100), (50, 0.001, 0):
        with Daemon() as daemon:
            put_arm(daemon, "learn")
            path = walk(count, 0.7)
            cost = feedback_costs(daemon, path, period, 7)
            planned = learned_plan_cost(daemon, count)
            seconds = daemon.call("POST", "/v1/plans", request(path, TORQUE))["duration"]
            work = f"A log of {seconds:.1f} s at {1 / period:.0f} Hz, and replanning"
            report(work, "HTTP", cost, daemon.megabytes())
            report(f"  a new spline of {count}, as learned", "HTTP", planned, daemon.megabytes())
            if earlier:
                feedback_costs(daemon, path, period, earlier)
                later = feedback_costs(daemon, path, period, 7)
                ratio = Ratio(later / cost, "the first logs", most=1.25)
                report(f"  a log, after {earlier} more", "HTTP", later, daemon.megabytes(), ratio)
                later = learned_plan_cost(daemon, count)
                ratio = Ratio(later / planned, "after the first logs", most=1.25)
                report("  a new spline, after those", "HTTP", later, daemon.megabytes(), ratio)


def report_growth(work: str, through: str, measure: Callable[[int], tuple[float, float]]) -> None:
    """The measure takes a count, and gives CPU and memory."""
    earlier = 0.0
    for count in 1000, 10_000, 100_000:
        cost, peak = measure(count)
        ratio = Ratio(cost / earlier, "a tenth of them", most=10) if earlier else None
        report(f"{work} of {count:,} waypoints", through, cost, peak, ratio)
        earlier = cost


def longer_paths() -> None:
    recording = waves(100_000, 0.001, noise=1e-4)

    def http(count: int) -> tuple[float, float]:
        with Daemon() as daemon:
            costs = by_http(daemon, [request(recording[:count], KINEMATIC, "polyline")])[0]
            return costs[0], daemon.megabytes()

    def command(count: int) -> tuple[float, float]:
        table = SCRATCH / "recording.csv"
        table.write_text("".join(",".join(map(str, row)) + "\n" for row in recording[:count]))
        return by_command({"limits": KINEMATIC, "samples": False}, "--path", str(table))

    def in_library(count: int) -> tuple[float, float]:
        done = library("plans", case_file([recording[:count]], KINEMATIC, "polyline"))
        return done.numbers()[0][0], done.megabytes

    for through, measure in ("HTTP", http), ("command", command), ("library", in_library):
        report_growth("A recording", through, measure)


def more_plans() -> None:
    with Daemon() as daemon:
        stored, earlier = 0, 0.0
        for count in 500, 5000:
            by_http(daemon, [request(walk(4, 0.9), KINEMATIC) for _ in range(count - stored)])
            costs = by_http(daemon, [request(walk(4, 0.9), KINEMATIC) for _ in range(301)])[0]
            cost = median(costs)
            ratio = Ratio(cost / earlier, "a tenth of them", most=10) if earlier else None
            report(f"A new plan, among {count:,} stored", "HTTP", cost, daemon.megabytes(), ratio)
            stored, earlier = count + 301, cost
