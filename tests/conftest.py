import hashlib
import os
import socket
import subprocess
import sys
import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import hypothesis
import pytest

from utils import settings
from utils.corpora.downloads import register

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None
)
hypothesis.settings.load_profile("seeded")


class Handler(BaseHTTPRequestHandler):
    """Serves the samples, after any `(status, body, stated length)` faults that are queued."""

    def do_GET(self):
        self.server.requests.append(self.path)
        if self.server.faults:
            status, body, length = self.server.faults.pop(0)
        else:
            body = self.server.files[self.path]
            status, length = 200, len(body)
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)
        time.sleep(self.server.stall)

    def log_message(self, *_):
        pass


@pytest.fixture
def point_register(monkeypatch, tmp_path):
    """Size `laptop`, an empty cache, and every download moved to a loopback port."""
    monkeypatch.setenv("DLNLP_SIZE", "laptop")
    monkeypatch.setenv("DLNLP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def point(port):
        files = {}
        for name, source in register().items():
            moved = []
            for file in source.files:
                sample, route = file.path_in(settings.SAMPLES), f"/{file.folder}/{file.file_name}"
                files[route] = sample.read_bytes() if sample.exists() else b"no sample"
                checksum = f"sha256:{hashlib.sha256(files[route]).hexdigest()}"
                moved.append(
                    replace(file, url=f"http://127.0.0.1:{port}{route}", checksum=checksum)
                )
            monkeypatch.setitem(register(), name, replace(source, files=tuple(moved)))
        return files

    return point


@pytest.fixture
def server(point_register):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.files = point_register(running.server_port)
        running.faults, running.requests, running.stall = [], [], 0
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def offline(point_register):
    """Every download points at a port of ours on which nothing listens."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        point_register(deaf.getsockname()[1])
        yield


@pytest.fixture
def own_data(offline, monkeypatch, tmp_path):
    """Write a file into the user's DLNLP_DATA folder."""
    folder = tmp_path / "내 데이터"
    folder.mkdir()
    monkeypatch.setenv("DLNLP_DATA", str(folder))

    def write(name, content):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return write


@pytest.fixture
def real_data(offline, monkeypatch):
    if "DLNLP_TEST_DATA" not in os.environ:
        pytest.skip("DLNLP_DATA does not point at the real corpora")
    monkeypatch.setenv("DLNLP_DATA", os.environ["DLNLP_TEST_DATA"])
    return Path(os.environ["DLNLP_TEST_DATA"])


@pytest.fixture
def dlnlp(tmp_path):
    """Run the command in a new process, with any extra environment variables."""

    def run(*arguments, **variables):
        return subprocess.run(
            [sys.executable, "-m", "utils", *map(str, arguments)],
            cwd=tmp_path,
            env={**os.environ, "PYTHONUTF8": "1", **variables},
            capture_output=True,
            encoding="utf-8",
        )

    return run
