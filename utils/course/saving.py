"""Turning an executed notebook into a page that reads well without a kernel."""

import re

import nbformat

from utils import settings
from utils.course.code_hash import code_hash
from utils.course.lessons import Lesson, duration
from utils.errors import CourseError
from utils.files import replacing

CORPUS_ROWS_TAG = "corpus-rows"
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_RUN_TIME_LINE = re.compile(r"^\*\*실행 시간\*\*:.*$", re.MULTILINE)
_WIPED_BAR = re.compile(r"[^\n]*\r")


def check_can_save() -> None:
    """Refuse before the run what would be refused after it."""
    if not settings.IS_CHECKOUT:
        raise CourseError("--save는 저장소를 복제한 폴더에서만 씁니다. --out 폴더를 쓰세요.")
    _require_laptop(settings.size())


def _require_laptop(size: str) -> None:
    if size != "laptop":
        raise CourseError(
            f"{size} 크기의 실행은 레슨에 저장하지 않습니다. "
            "실제 말뭉치와 DLNLP_SIZE=laptop으로 실행하거나 --out 폴더를 쓰세요."
        )


def as_page(notebook: nbformat.NotebookNode) -> bytes:
    """The notebook's file, with its run time stated and without widgets or progress bars."""
    run, title = notebook.metadata.dlnlp, notebook.cells[0]
    line = (
        f"**실행 시간**: {duration(run['seconds'])} (`{run['size']}` 크기, CPU {run['cores']}코어)"
    )
    title.source = _RUN_TIME_LINE.sub(line, title.source)
    for cell in _code_cells(notebook):
        for output in cell.outputs:
            output.get("data", {}).pop(_WIDGET_VIEW, None)
            if output.output_type == "stream":
                output.text = _WIPED_BAR.sub("", output.text)
        cell.outputs = [output for output in cell.outputs if output.get("text") != ""]
    return f"{nbformat.writes(notebook)}\n".encode()


def save(lesson: Lesson, executed: nbformat.NotebookNode) -> None:
    """Put a run's outputs into the lesson, keeping any prose that was edited meanwhile."""
    _require_laptop(executed.metadata.dlnlp["size"])
    notebook = nbformat.read(lesson.path, as_version=4)
    if code_hash(notebook) != code_hash(executed):
        raise CourseError(
            "실행하는 동안 레슨의 코드가 바뀌어 저장하지 않았습니다. 다시 실행하세요."
        )
    notebook.metadata = executed.metadata
    for cell, result in zip(_code_cells(notebook), _code_cells(executed), strict=True):
        cell.execution_count = result.execution_count
        # The corpora's licences do not let us pass their rows on.
        cell.outputs = [] if CORPUS_ROWS_TAG in cell.metadata.get("tags", ()) else result.outputs
    with replacing(lesson.path) as scratch:
        scratch.write_bytes(as_page(notebook))


def _code_cells(notebook: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]
