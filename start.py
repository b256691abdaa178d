"""Set the course up in .venv and open it. Needs only Python 3.11 or later.

python3 start.py            open the course in JupyterLab
python3 start.py test       run the tests; further arguments go to pytest
python3 start.py run 04     any other dlnlp command
"""

import hashlib
import io
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = ENVIRONMENT / "dlnlp-installed"
OLDEST_PYTHON = (3, 11)
MOST_TEST_WORKERS = 4  # each holds TensorFlow twice: in itself and in its kernel


def fingerprint() -> str:
    """Changes when an install is due: new requirements, or a moved folder."""
    lists = [(ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")]
    return hashlib.sha256(b"".join([os.fsencode(ROOT), *lists])).hexdigest()


def set_up() -> None:
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() == fingerprint():
        return
    print("필요한 패키지를 .venv에 설치합니다. 처음 한 번만 몇 분 걸립니다.", flush=True)
    try:
        if not STAMP.exists() or not PYTHON.exists():
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        install = ["-m", "pip", "install", "--disable-pip-version-check", "-e", ".[test]"]
        subprocess.run([str(PYTHON), *install], cwd=ROOT, check=True)
    except (OSError, subprocess.CalledProcessError):
        sys.exit(
            "설치를 끝내지 못했습니다. 위의 메시지와 인터넷 연결, 디스크 여유(3GB)를 확인하고 "
            "같은 명령을 다시 실행하세요.\n"
            "TensorFlow를 찾지 못했다면 64비트 Python 3.11~3.13을 쓰세요. "
            "그래도 안 되면 .venv 폴더를 지우고 다시 실행하세요."
        )
    STAMP.write_text(fingerprint())


def main(arguments: list[str]) -> int:
    # On Western Windows a redirected stdout cannot spell Korean, and printing would crash.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Python 3.11 이상이 필요합니다. 지금은 {sys.version.split()[0]}입니다.")
    set_up()
    # Ctrl+C reaches the child as well, which decides what it means.
    signal.signal(signal.SIGINT, lambda *_: None)
    if arguments[:1] == ["test"]:
        workers = ["-n", "logical", f"--maxprocesses={MOST_TEST_WORKERS}"]
        return subprocess.call([str(PYTHON), "-m", "pytest", *workers, *arguments[1:]], cwd=ROOT)
    # -P: a utils.py in the current folder must not stand in for ours.
    return subprocess.call([str(PYTHON), "-P", "-m", "utils", *(arguments or ["lab"])])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
