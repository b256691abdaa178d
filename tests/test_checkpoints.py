"""Getting a checkpoint from a hub, which here is a server of our own on loopback."""

import hashlib
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from utils import checkpoints, course, settings

TINY = settings.SAMPLES / "models"
LOCATE = """
import sys
from utils import checkpoints, errors
for name in sys.argv[1:]:
    try:
        print(checkpoints.locate(name, "bert").weights_path.stat().st_size)
    except errors.CourseError as error:
        print(repr(str(error)))
"""


class Hub(BaseHTTPRequestHandler):
    """Serves the tiny checkpoints as tiny/bert and tiny/gpt2."""

    def do_HEAD(self):
        self.server.requests.append(self.path)
        _, owner, model, *_, file_name = self.path.split("/")
        status, body, code = 200, b"", ""
        if owner == "refused":
            status = 403
        elif owner == "old" and file_name == checkpoints.WEIGHTS:
            status, code = 404, "EntryNotFound"
        elif (TINY / model / file_name).is_file():
            body = (TINY / model / file_name).read_bytes()
        else:
            status, code = 404, "RepoNotFound"
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as running:
        running.requests = []
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def run(tmp_path):
    """Run Python code at size `laptop`, with the hub at a loopback port and an empty cache."""

    def run(port, code, *arguments):
        variables = {
            "HF_ENDPOINT": f"http://127.0.0.1:{port}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_OFFLINE": "0",
            "no_proxy": "127.0.0.1",
            "DLNLP_SIZE": "laptop",
            "PYTHONUTF8": "1",
        }
        command = [sys.executable, "-c", code, *arguments]
        return subprocess.check_output(command, env=os.environ | variables, encoding="utf-8")

    return run


def test_each_way_of_failing_names_its_cause(hub, run):
    causes = {
        "tiny/missing": "찾을 수 없습니다",
        "no/such/folder": "찾을 수 없습니다",
        "": "찾을 수 없습니다",
        "refused/bert": "HTTP 403",
        "old/bert": "model.safetensors 파일이 없습니다",
        "tiny/gpt2": "model_type = gpt2",
    }
    messages = run(hub.server_port, LOCATE, *causes).splitlines()
    for message, cause in zip(messages, causes.values(), strict=True):
        assert cause in message
    assert not [path for path in hub.requests if "gpt2" in path and "safetensors" in path]


def test_offline_only_a_downloaded_model_opens_and_no_sample_stands_in(hub, run):
    command = "from utils import checkpoints, cli; from utils.corpora import downloads"
    command += "; checkpoints.COURSE_MODELS = {'tiny/bert': 'bert'}; downloads.register().clear()"
    assert "tiny/bert: " in run(hub.server_port, f"{command}; cli.main()", "download")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        kept, absent = run(deaf.getsockname()[1], LOCATE, "tiny/bert", "other/bert").splitlines()
    assert int(kept) == (TINY / "bert" / checkpoints.WEIGHTS).stat().st_size
    assert "인터넷 연결" in absent


def test_at_size_sample_a_tiny_model_stands_in_under_the_banner(capsys):
    assert checkpoints.locate("any/name", "bert").name == "any/name (sample)"
    assert "실제 성능이 아닙니다" in capsys.readouterr().err


def test_download_gets_exactly_the_models_that_the_lessons_load():
    cells = (cell for lesson in course.all_lessons() for cell in lesson.read()["cells"])
    code = [line.split("#")[0] for c in cells if c["cell_type"] == "code" for line in c["source"]]
    owners = tuple(f'"{name.split("/")[0]}/' for name in checkpoints.COURSE_MODELS)
    named = {word.strip('",') for line in code for word in line.split() if word.startswith(owners)}
    assert named == set(checkpoints.COURSE_MODELS)
