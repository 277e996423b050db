#!/usr/bin/python3 -B
"""The page in Chromium, against $MOTIOND (by default build/motiond). Takes unittest's options."""

import os
import signal
import subprocess
import unittest
from datetime import datetime, timedelta, timezone

from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

import scenes
from harness import ROOT, Browser, Daemon, until

ZONE = timezone(timedelta(hours=5.5), "Asia/Kolkata")  # so that no mix-up with UTC can pass
MARKUP = "<img src=x onerror=alert(1)> \"&amp;' #?/+%"
ONNX = ROOT / "etc/policies/default.onnx"


def setUpModule():
    global page
    page = Browser()
    unittest.addModuleCleanup(page.driver.quit)
    page.set_zone(str(ZONE))


class PageTest(unittest.TestCase):
    def setUp(self):
        self.daemon = Daemon()
        self.addCleanup(self.daemon.close)
        self.addCleanup(page.driver.get, "about:blank")
        page.resize(1280, 900)

    def tearDown(self):
        self.assertEqual(page.complaints(), [])
        fetched = page.run("return performance.getEntriesByType('resource').map((one) => one.name)")
        self.assertEqual([url for url in fetched if not url.startswith(f"{self.daemon.url}/")], [])

    def open(self, address=""):
        page.open(self.daemon, address)

    def first_decision(self, query=""):
        return self.daemon.call("GET", f"/v1/decisions?limit=1&{query}")["decisions"][0]

    def ask_why(self, robot, unix):
        """Fills in the form with the minute of that time, as it was on the user's clock."""
        when = datetime.fromtimestamp(unix, ZONE)
        page.fill("[name=robot]", robot)
        page.run("arguments[0].value = arguments[1]", page.one("[name=date]"), f"{when:%F}")
        page.fill("[name=time]", f"{when:%H:%M}\n")


class Beginning(PageTest):
    def test_the_commands_of_an_empty_daemon_work_as_shown(self):
        self.open()
        page.sees("Nothing has moved yet")
        for command in page.all("pre"):
            subprocess.run(["sh", "-ec", command.text], check=True, capture_output=True,
                           env={**os.environ, "no_proxy": "*"})
        page.control("See the plan")
        page.click("See the floor")
        page.sees("trial", ".robots")

    def test_a_token_is_asked_for_kept_for_the_tab_and_bound_by_its_role(self):
        robot, reader = (self.daemon.new_token(role, role) for role in ("robot", "reader"))
        self.open("policies")
        for token, answer in [("wrong", "unknown"), (robot, "role robot"), (reader, "lookahead")]:
            page.fill("[name=token]", f" {token}\n")
            page.sees(answer)
        page.driver.refresh()
        page.fill("form:has([name=seed]) [name=policy]", "ours\n")
        page.sees("A token of the role reader may not make this call.")
        page.click("Sign out")
        page.sees("Sign in", "h1")
        self.assertEqual(page.run("return sessionStorage.length + localStorage.length"), 0)

    def test_a_daemon_that_hangs_is_not_shown_as_live_and_a_restart_is_survived(self):
        self.open("fleets/default")
        page.one(".floor")
        self.daemon.process.send_signal(signal.SIGSTOP)
        try:
            page.sees("The daemon does not answer.", "#trouble")
        finally:
            self.daemon.process.send_signal(signal.SIGCONT)
        self.daemon.stop()
        self.daemon.start(self.daemon.address)
        scenes.Fleet(self.daemon, "default", {"back": [[0, 0], [1, 0]]}).drive(0.05)
        page.sees("back", ".robots")

    def test_an_address_of_nothing_says_so(self):
        for address, cause in [("fleets/gone", "no fleet"), ("runs/7", "no run 7"),
                               ("constructor", "nothing at this address")]:
            self.open(address)
            page.sees(cause)


class Fleets(PageTest):
    def test_the_live_floor_follows_a_robot_and_keeps_its_walls(self):
        fleet = scenes.Fleet(self.daemon, "hall", {"r1": [[0, 0], [99, 0]]},
                             walls=[[[0, 2], [9, 2]]])
        fleet.drive(0.05)
        self.open("fleets/hall")
        start = until(lambda: page.attribute("[data-robot=r1]", "transform"))
        until(lambda: fleet.drive(0.05) and "1 moving" in page.text())
        fleet.drive(1)
        until(lambda: page.attribute("[data-robot=r1]", "transform") != start)
        self.assertRegex(page.attribute(".map path", "d"), r"^M[\d.]+ ([\d.]+)L[\d.]+ \1$")
        page.sees("1 silent")

    def test_runs_are_listed_in_pages_newest_first(self):
        routes = {f"r{i}": [[0, 2 * i], [9, 2 * i]] for i in range(60)}
        scenes.Fleet(self.daemon, "hall", routes).drive(0.05)
        until(lambda: len(self.daemon.call("GET", "/v1/runs")["runs"]) == 60)
        self.open("fleets/hall")
        runs = "section:last-child tbody tr"
        page.click("Next page")
        until(lambda: len(page.all(runs)) == 10)
        page.sees("run 10", f"{runs}:first-child")
        page.click("Previous page")
        page.sees("run 60", f"{runs}:first-child")

    def test_why_did_that_robot_stop(self):
        scenes.blocked_lane(self.daemon)
        blocked = self.first_decision("status=blocked")
        self.open()
        self.ask_why("amr-7", blocked["received"])
        page.sees("amr-7 stopped at", "#answer")
        page.sees("Blocked by robot amr-2", "#answer")
        page.sees(str(blocked["id"]), ".facts a")
        page.sees("amr-2", ".robots")
        for chart in ("behavior", "clearance", "tracking"):
            page.one(f"svg.{chart}")

    def test_a_robot_that_fell_silent_is_told_apart(self):
        fleet = scenes.Fleet(self.daemon, "hall", {"r1": [[0, 0], [9, 0]]})
        fleet.drive(1)
        fleet.await_history()
        last = self.first_decision("order=newest")
        self.open("fleets/hall")
        self.ask_why("nobody", last["received"])
        page.sees("History has no decision for nobody")
        self.ask_why("r1", last["received"] + 600)
        page.sees("r1 sent no state in the minute", "#answer")
        page.sees(f"{datetime.fromtimestamp(last['received'], ZONE):%T}", "#answer")
        until(lambda: self.daemon.call("GET", "/v1/replays/1")["stops"])
        page.driver.back()
        self.ask_why("r1", last["received"])
        page.sees("It sent no state, so its last command ran out", "#answer")

    def test_a_replay_works_by_keyboard_and_by_pointer(self):
        scenes.blocked_lane(self.daemon)
        self.open("fleets/lane")
        page.control("run 1")
        page.tab_to("a[href='#/runs/1']")
        page.press(Keys.ENTER)
        page.sees("0.00 of", ".readout")
        start = until(lambda: page.attribute("[data-robot=amr-7]", "transform"))
        page.tab_to("[type=range]")
        page.press(Keys.RIGHT, Keys.RIGHT)
        page.sees("0.10 of", ".readout")
        page.press(Keys.SPACE)
        until(lambda: page.attribute("[data-robot=amr-7]", "transform") != start)
        page.press(Keys.END)
        page.sees("It has arrived", ".answer")
        page.control("Play")
        page.tab_to("[aria-label='Previous stop']")
        page.press(Keys.ENTER)
        page.sees("Blocked by robot amr-2", ".answer")

        def span():
            left, right = map(float, page.attribute(".floor", "data-x").split())
            return right - left

        whole = span()
        page.tab_to(".floor-plot")
        page.press("+")
        until(lambda: abs(span() - whole / 2) < 0.01)
        left = float(page.attribute(".floor", "data-x").split()[0])
        drag = ActionChains(page.driver)
        drag.move_to_element_with_offset(page.one(".floor-plot"), 0, -140)
        drag.click_and_hold().move_by_offset(-100, 0).release().perform()
        left += span() * 100 / float(page.attribute(".floor", "width"))
        until(lambda: abs(float(page.attribute(".floor", "data-x").split()[0]) - left) < 0.01)

        ActionChains(page.driver).move_to_element(page.one(".timeline")).click().perform()
        now, end = (float(word) for word in page.text(".readout").split()[::2])
        self.assertAlmostEqual(now / end, 0.47, delta=0.03)

    def test_names_stay_text_and_scripts_stay_out(self):
        scenes.blocked_lane(self.daemon, MARKUP)
        self.open("fleets/lane")
        page.sees(MARKUP, ".robots")
        page.click(MARKUP)
        page.sees(f"Runs of {MARKUP}")
        self.ask_why(MARKUP, self.first_decision("status=blocked")["received"])
        page.sees(f"{MARKUP} stopped at", "#answer")
        page.sees(MARKUP, ".robots")
        self.assertEqual(page.all("main img"), [])
        self.assertEqual(page.complaints(), [])
        refusal = page.run("try { document.body.innerHTML = '<b>' } catch (e) { return e.message }")
        self.assertIn("TrustedHTML", refusal)
        page.complaints()


class Plans(PageTest):
    def test_why_is_this_move_so_slow(self):
        plan = scenes.overloaded_arm(self.daemon, {"elbow": MARKUP})
        self.open()
        page.click(plan)
        page.sees("held back by the speeds that feedback ruled out", "#answer")
        self.assertTrue(until(lambda: page.attribute(".ruled-out", "d")))
        page.sees("rev. 1", ".phase-plane")
        page.one(".torque")
        self.assertNotIn("measured torque", page.text(".plot"))

        page.click("revision 1")
        first = self.daemon.call("GET", f"/v1/plans/{plan}/explanation?revision=1")["totals"][0]
        share = f"{first['share_of_duration']:.0%}"
        page.sees(f"the velocity limit of {MARKUP} for {share} of the time", "#answer")
        page.sees(f"{share}: velocity of {MARKUP}", ".bindings")
        page.sees("measured torque", ".plot")
        self.assertEqual([len(page.all(f"svg.{kind}")) for kind in ("velocity", "torque")], [6, 6])
        self.assertEqual(page.all("main img"), [])

    def test_what_is_no_limit_of_a_joint_is_named_too(self):
        for dynamics in ("learn", "exact"):
            self.daemon.call("PUT", f"/v1/arms/{dynamics}",
                             {"urdf": scenes.URDF, "dynamics": dynamics})
        for arm, stations, more, answer in [
                ("learn", [0, 1], {}, "This plan is a slow probe"),
                ("exact", [0, 0], {}, "It does not move."),
                ("exact", [0, 1, 0], {}, "It comes to rest at one corner"),
                ("exact", [0, 1], {"duration": 9}, "The request set its duration.")]:
            move = {"arm": arm, "path": {"waypoints": [[at] * 6 for at in stations]}, **more}
            self.open("plans")
            page.fill("[name=plan]", self.daemon.call("POST", "/v1/plans", move)["id"] + "\n")
            page.sees(answer, "#answer")


class Policies(PageTest):
    def upload(self, path):
        page.one("[name=file]").send_keys(str(path))
        page.click("Upload")

    def active_version(self):
        return self.daemon.call("GET", "/v1/policies/ours")["version"]

    def test_upload_activate_and_roll_back(self):
        self.open("policies")
        page.fill("[name=policy]", "ours")
        self.upload(ROOT / "tests/data/onnx/refuse_lstm.onnx")
        page.sees("LSTM", ".outcome")
        self.upload(ONNX)
        page.sees("Policy ours", "h1")
        self.upload(ONNX)
        page.click("Activate: version 2")
        page.sees("Version 2 is active.")
        self.assertEqual(self.active_version(), 2)

        scenes.Fleet(self.daemon, "hall", {}, policy="ours")
        page.driver.refresh()
        page.click("Roll back: version 1")
        page.driver.switch_to.alert.dismiss()
        self.assertEqual(self.active_version(), 2)
        page.click("Roll back: version 1")
        self.assertIn("hall", page.driver.switch_to.alert.text)
        page.driver.switch_to.alert.accept()
        page.control("Activate: version 2")
        self.assertEqual(self.active_version(), 1)

    def test_jobs_show_progress_and_curves_and_can_be_cancelled(self):
        recipe = {"policy": "ours", "preset": "classic", "decisions": 2000}
        self.daemon.client.result_of(self.daemon.call("POST", "/v1/trainings", recipe))
        self.open("policies/ours")
        until(lambda: len(page.all("svg.score circle")) == 10)
        page.click("Train")
        page.sees("Job 2", "h1")
        page.click("Jobs")
        page.sees("ours v1 scores")
        until(lambda: float(page.attribute("tbody tr:first-child progress", "value") or 0) > 0)
        page.click("Cancel job 2")
        page.sees("cancelled", "tbody tr:first-child")
        self.assertEqual(self.daemon.call("GET", "/v1/jobs/2")["state"], "cancelled")


class EveryView(PageTest):
    def test_it_fits_a_narrow_screen_and_labels_its_controls(self):
        scenes.blocked_lane(self.daemon, "a-robot-with-a-name-that-goes-on-" * 3)
        recipe = {"policy": "p" * 64, "preset": "classic", "decisions": 2000}
        self.daemon.client.result_of(self.daemon.call("POST", "/v1/trainings", recipe))
        plan = scenes.overloaded_arm(self.daemon)
        page.resize(360, 740)
        views = {"fleets/lane": ".floor", "runs/1": ".clearance", "policies": "tbody tr",
                 f"policies/{'p' * 64}": ".score", "jobs": "tbody tr", "jobs/1": ".score",
                 "plans": "tbody tr", f"plans/{plan}": ".torque"}
        for address, part in views.items():
            with self.subTest(address):
                page.driver.get("about:blank")
                self.open(address)
                page.one(part)
                self.assertEqual(page.run("return document.documentElement.scrollWidth"), 360)
                self.assertEqual(page.run("""return [...document.querySelectorAll("input, select")]
                    .filter((one) => !one.labels.length && !one.ariaLabel).length"""), 0)


if __name__ == "__main__":
    unittest.main(verbosity=2)
