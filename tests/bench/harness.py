"""What the benchmarks share: a daemon, and commands, whose cost is measured."""

import ctypes
import json
import os
import re
import resource
import shlex
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Callable

from motiond_client import Client

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MOTIOND_BUILD", SOURCE / "build"))
MOTIOND = BUILD / "motiond"
URDF = SOURCE / "etc/examples/arm.urdf"
ROBOT = {"radius": 0.3, "max_speed": 1.5, "max_accel": 1.5}

_scratch = tempfile.TemporaryDirectory(prefix="motiond-bench-")
SCRATCH = Path(_scratch.name)


class Failed(Exception):
    """Something could not be measured."""


def encode(document: Any) -> bytes:
    return json.dumps(document, separators=(",", ":")).encode()


def save(name: str, document: Any) -> Path:
    (SCRATCH / name).write_bytes(encode(document))
    return SCRATCH / name


def cpu_of(pid: int) -> float:
    """Seconds, of all its threads."""
    clock = ctypes.c_int()
    if ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) != 0:
        raise Failed(f"process {pid} has ended")
    return time.clock_gettime(clock.value)


class Daemon(Client):
    """A daemon of its own, on a new database, for the length of a `with`."""

    def __init__(self, *options: str, core: int | None = None) -> None:
        self.folder = tempfile.TemporaryDirectory(dir=SCRATCH)
        self.db, self.log = Path(self.folder.name, "motiond.db"), Path(self.folder.name, "log")
        create = [str(MOTIOND), "token", "create", "admin", "--role=admin", f"--db={self.db}"]
        self.token = subprocess.check_output(create, text=True).strip()
        serve = [str(MOTIOND), "serve", f"--db={self.db}", "--listen=127.0.0.1:0", *options]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(on_core(core) + serve, stderr=log)
        while not (found := re.search(r"http://[\d.]+:(\d+),", self.log.read_text())):
            if self.process.poll() is not None:
                raise Failed(self.log.read_text())
            time.sleep(0.01)
        self.port = found[1]
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__(self.url, self.token)

    def __enter__(self) -> "Daemon":
        return self

    def __exit__(self, *exception: object) -> None:
        self.connection.close()
        self.process.terminate()
        self.process.wait()
        self.folder.cleanup()

    def cpu(self) -> float:
        return cpu_of(self.process.pid)

    def cpu_for(self, work: Callable[[], object]) -> float:
        before = self.cpu()
        work()
        return self.cpu() - before

    def megabytes(self, kind: str = "VmHWM") -> float:
        """Resident memory: by default its peak so far."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(kind + ":")[1].split()[0]) * 1024 / 1e6

    def metric(self, name: str) -> float:
        text = self.send("GET", "/metrics").decode()
        return float(text.split(f"\nmotiond_{name} ")[1].split()[0])

    def query(self, sql: str) -> list[dict[str, Any]]:
        with closing(sqlite3.connect(f"file:{self.db}?mode=ro", uri=True)) as db:
            db.row_factory = sqlite3.Row
            return [dict(row) for row in db.execute(sql)]


def on_core(core: int | None) -> list[str]:
    """What to put before a command. Cores count from 0, among those that we may use."""
    cores = sorted(os.sched_getaffinity(0))
    return [] if core is None else ["taskset", "-c", str(cores[core % len(cores)])]


@dataclass
class Run:
    output: str
    cpu: float  # s
    megabytes: float  # at its peak

    def numbers(self) -> list[list[float]]:
        return [[float(word) for word in line.split()] for line in self.output.splitlines()]


def _run_timed(command: list[str]) -> Run:
    """GNU time stands between, since a child of ours would inherit our own peak of memory."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        raise Failed(f"{shlex.join(command)} failed: {done.stderr}")
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Run(done.stdout, cpu, int(done.stderr.split()[-1]) * 1024 / 1e6)


@cache
def _overhead() -> float:
    """Half of running nothing: that is two processes' start, and one of them is GNU time's."""
    return min(_run_timed(["true"]).cpu for _ in range(9)) / 2


def run(*command: object) -> Run:
    done = _run_timed([str(word) for word in command])
    return Run(done.output, done.cpu - _overhead(), done.megabytes)


def library(*arguments: object) -> Run:
    return run(BUILD / "tests/bench/library", *arguments)


def peer(variable: str) -> list[str]:
    """The outside command that the environment names, or nothing."""
    return shlex.split(os.environ.get(variable, ""))
