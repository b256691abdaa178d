"""Running a lesson in a fresh kernel, without a browser."""

import os
import platform
import re
import tempfile
import time
from collections.abc import Callable
from typing import Any

import nbformat
import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

from utils import scores, settings
from utils.course.code_hash import code_hash
from utils.course.lessons import Lesson
from utils.errors import CourseError

_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def is_banner(output: dict[str, Any]) -> bool:
    return bool(output.get("metadata", {}).get("dlnlp_banner"))


def run(lesson: Lesson, report: Callable[[str], None]) -> nbformat.NotebookNode:
    """Return the executed notebook, reporting banners and scores as they appear."""
    lesson.read()
    notebook = nbformat.read(lesson.path, as_version=4)
    banners: list[str] = []

    def cell_done(cell: Any, **_: Any) -> None:
        for output in filter(is_banner, cell.outputs):
            if output.data["text/plain"] not in banners:
                banners.append(output.data["text/plain"])
                report(f"[주의] {banners[-1]}")
        for score in scores.recorded_in(cell.outputs):
            report(str(score))

    # With no kernel folders the kernel is this very Python, whatever else is installed.
    kernel = AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        transport_encryption="auto" if zmq.has("curve") else "disabled",
    )
    client = NotebookClient(
        notebook,
        km=kernel,
        timeout=None,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        on_cell_executed=cell_done,
    )
    start = time.perf_counter()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            client.execute(cwd=scratch, cleanup_kc=True)
        except CellExecutionError as error:
            is_ours = error.ename.endswith(("CourseError", "UnreachableError"))
            cause = error.evalue if is_ours else _TERMINAL_COLOUR.sub("", str(error)).strip()
            raise CourseError(f"레슨 {lesson.number}이(가) 중간에 멈췄습니다.\n{cause}") from None
        except DeadKernelError:
            raise CourseError(
                f"레슨 {lesson.number}의 커널이 꺼졌습니다. 메모리가 모자랄 수 있으니 "
                "다른 프로그램을 닫고 다시 실행하세요."
            ) from None
    notebook.metadata["dlnlp"] = {
        "code_hash": code_hash(notebook),
        "size": "sample" if banners else settings.size(),
        "seed": settings.seed(),
        "seconds": round(time.perf_counter() - start, 1),
        "cores": os.cpu_count(),
        "platform": f"{platform.system()} {platform.machine()}",
    }
    return notebook
