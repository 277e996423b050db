"""The real daemon as a child process, and the real Chromium on its page."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

ROOT = Path(__file__).resolve().parents[2]
MOTIOND = Path(os.environ.get("MOTIOND", ROOT / "build/motiond")).resolve()
PATIENCE = 60  # s

sys.path.append(str(ROOT / "etc/examples"))
from motiond_client import Client  # noqa: E402


def until(condition, what="the condition"):
    """Returns the first true value of the condition."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except StaleElementReferenceException:
            pass
        time.sleep(0.03)
    raise AssertionError(f"waited in vain for {what() if callable(what) else what}")


class Daemon:
    def __init__(self):
        self.folder = tempfile.TemporaryDirectory()
        self.database = ["--db", f"{self.folder.name}/motiond.db"]
        self.start("127.0.0.1:0")

    def start(self, address):
        log = Path(self.folder.name, "log")
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [MOTIOND, "serve", *self.database, "--listen", address], stderr=output)
        found = until(lambda: re.search(r"http://([\d.]+:\d+)[,\n]", log.read_text()),
                      log.read_text)
        self.address = found[1]
        self.url = f"http://{self.address}"
        self.client = Client(self.url)

    def call(self, *arguments):
        return self.client.call(*arguments)

    def new_token(self, name, role):
        command = [MOTIOND, "token", "create", name, "--role", role, *self.database]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def stop(self):
        self.client.connection.close()
        self.process.terminate()
        assert self.process.wait(PATIENCE) == 0

    def close(self):
        self.stop()
        self.folder.cleanup()


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                     "disable-background-networking", "disable-component-update",
                     "disable-dev-shm-usage", "no-proxy-server", "hide-scrollbars",
                     "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]:
            options.add_argument(f"--{flag}")
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        options.ignore_local_proxy_environment_variables()
        service = Service(shutil.which("chromedriver"))
        self.driver = webdriver.Chrome(service=service, options=options)

    def resize(self, width, height):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def set_zone(self, zone):
        self.driver.execute_cdp_cmd("Emulation.setTimezoneOverride", {"timezoneId": zone})

    def open(self, daemon, address=""):
        self.driver.get(f"{daemon.url}/#/{address}")

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return until(lambda: self.all(selector), selector)[0]

    def text(self, selector="body"):
        """That of the plots too. A space that does not break counts as a plain one."""
        return self.run("""return [...document.querySelectorAll(arguments[0])]
            .map((node) => node.innerText ?? node.textContent).join("\\n")""",
                        selector).replace("\xa0", " ")

    def sees(self, text, selector="body"):
        until(lambda: text in self.text(selector), lambda: f"{text!r} in {self.text(selector)!r}")

    def control(self, name):
        """The visible link or button that a screen reader calls so."""
        return until(lambda: self.run("""return [...document.querySelectorAll("a, button")].find(
            (one) => one.checkVisibility() && (one.ariaLabel ?? one.textContent) === arguments[0])
            """, name), name)

    def click(self, name):
        until(lambda: self.control(name).click() or True)

    def fill(self, selector, text):
        self.one(selector).clear()
        self.one(selector).send_keys(text)

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def tab_to(self, selector):
        for _ in range(60):
            if self.run("return document.activeElement.matches(arguments[0])", selector):
                return
            self.press(Keys.TAB)
        raise AssertionError(f"the Tab key does not reach {selector}")

    def attribute(self, selector, name):
        """Or None. It is read in one step, since plots are replaced all the time."""
        return self.run("return document.querySelector(arguments[0])?.getAttribute(arguments[1])",
                        selector, name)

    def complaints(self):
        """Errors in scripts and breaches of the security policy, since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["source"] != "network"]
