"""A small client of motiond, on one connection that stays open.

It calls $MOTIOND_URL (by default http://localhost:8470), with $MOTIOND_TOKEN if that is set.
"""

import json
import os
import time
from http.client import HTTPConnection, HTTPSConnection
from typing import Any
from urllib.parse import urlsplit


class Refused(Exception):
    """The daemon's own account of what is wrong."""


class Client:
    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        address = urlsplit(url or os.environ.get("MOTIOND_URL", "http://localhost:8470"))
        kind = HTTPSConnection if address.scheme == "https" else HTTPConnection
        self.connection = kind(address.netloc, timeout=60)
        token = token or os.environ.get("MOTIOND_TOKEN")
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def send(self, method: str, path: str, body: bytes | None = None) -> bytes:
        self.connection.request(method, path, body, self.headers)
        reply = self.connection.getresponse()
        content: bytes = reply.read()
        if reply.status >= 400:
            raise Refused(f"{method} {path}: {json.loads(content)['detail']}")
        return content

    def call(self, method: str, path: str, document: Any = None) -> Any:
        """Bytes are sent as they are, and anything else as JSON."""
        body = document if isinstance(document, bytes | None) else json.dumps(document).encode()
        return json.loads(self.send(method, path, body) or "null")

    def result_of(self, job: Any) -> Any:
        """Waits for the job that a 202 gave."""
        while job["state"] in ("queued", "running"):
            time.sleep(0.02)
            job = self.call("GET", f"/v1/jobs/{job['id']}")
        if job["state"] != "done":
            raise Refused(f"job {job['id']} {job['state']}: {job.get('cause')}")
        return job["result"]
