#!/usr/bin/python3 -B
"""Takes the two screenshots of docs/, from a daemon that it gives some work."""

import time

import scenes
from harness import ROOT, Browser, Daemon


def rack(left, bottom, right, top):
    corners = [[left, bottom], [right, bottom], [right, top], [left, top]]
    return [[corners[i - 1], corners[i]] for i in range(4)]


def run_hall(daemon):
    """amr-7 turns into a narrow aisle, where amr-2 stands for a while."""
    walls = [wall for bottom in (-4.8, -2, 0.7, 3.4) for wall in rack(2, bottom, 26, bottom + 1.3)]
    routes = {"amr-7": [[0, -4], [0, 0], [13, 0]], "amr-2": [[8.5, 0], [8.51, 0]],
              "amr-3": [[20, 2.7], [-2, 2.7]], "amr-5": [[-1.5, 5], [-1.5, -2.75], [24, -2.75]]}
    fleet = scenes.Fleet(daemon, "hall", routes, walls=walls, sensing_range=2.5)
    fleet.drive(17, real_time=True)
    fleet.states[1]["route"] = [[8.5, 0], [20, 0]]
    fleet.drive(9, real_time=True)
    fleet.await_history()


def shoot(page, name, height, *parts):
    page.resize(1280, height)
    for part in parts:
        page.one(part)
    time.sleep(1)
    page.driver.save_screenshot(str(ROOT / "docs" / name))


def main():
    daemon, page = Daemon(), Browser()
    try:
        run_hall(daemon)
        blocked = daemon.call("GET", "/v1/decisions?robot=amr-7&status=blocked")["decisions"][0]
        page.resize(1280, 960)
        page.open(daemon, f"replays/{blocked['id']}?near={blocked['received']}")
        shoot(page, "replay.png", 1005, ".floor", ".clearance")
        page.open(daemon, f"plans/{scenes.overloaded_arm(daemon)}?revision=1")
        shoot(page, "plan.png", 1030, ".bindings", ".phase-plane", ".torque")
    finally:
        page.driver.quit()
        daemon.close()


if __name__ == "__main__":
    main()
