"""Two kernels at work on one cache, and one that is killed there."""

import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from utils import settings, text
from utils.corpora.downloads import fetch, register
from utils.files import replacing

TEXTS = ["Two kernels, one cache.", "Fine!"]
TOKENS = [["two", "kernels", ",", "one", "cache", "."], ["fine", "!"]]
# It waits for a line of input at the worst moment: the file is written and not yet in place.
KERNEL = """
import os, sys
os.fsync = lambda _: (print("writing", flush=True), sys.stdin.readline())
"""


@pytest.fixture(params=["fetch", "tokenise"])
def job(request, server):
    """Code for another process, and a check that this one gets the right result."""
    if request.param == "tokenise":
        code = f"from utils import text; assert text.corpus_words({TEXTS}) == {TOKENS}"
        return code, lambda: text.corpus_words(TEXTS) == TOKENS
    file = register()["sms_spam"].files[0]
    code = f"from utils.corpora.downloads import *; fetch({file!r}).read_bytes()"
    return code, lambda: fetch(file).read_bytes() == server.files["/sms_spam/spam.csv"]


def kernel(code):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", KERNEL + code], **pipes)


def cached_files():
    return [path for path in settings.cache_folder().rglob("*") if path.is_file()]


def test_two_at_once_both_finish_and_leave_one_good_file(job):
    code, is_right = job
    with ExitStack() as stack:
        both = [stack.enter_context(kernel(code)) for _ in range(2)]
        assert [each.stdout.readline().strip() for each in both] == [b"writing"] * 2
        for each in both:
            each.stdin.close()
        assert [each.wait() for each in both] == [0, 0]
    (kept,) = cached_files()
    written = kept.stat().st_mtime_ns
    assert is_right() and kept.stat().st_mtime_ns == written


def test_half_a_file_from_a_killed_kernel_is_never_read(job):
    code, is_right = job
    with kernel(code) as killed:
        killed.stdout.readline()
        killed.kill()
    (scratch,) = cached_files()
    os.truncate(scratch, scratch.stat().st_size // 2)
    assert is_right() and len(cached_files()) == 2


def test_only_our_own_long_abandoned_scratch_files_are_swept_up(tmp_path):
    old, recent, foreign = (tmp_path / f".{name}.part" for name in ("a" * 32, "b" * 32, "notes"))
    for path in (old, recent, foreign):
        path.touch()
    for path in (old, foreign):
        os.utime(path, (0, 0))
    with replacing(tmp_path / "new") as scratch:
        scratch.touch()
    assert set(tmp_path.iterdir()) == {recent, foreign, tmp_path / "new"}
