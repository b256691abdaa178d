"""Finding lessons and reading what is saved in them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from utils import scores, settings
from utils.errors import CourseError


@dataclass(frozen=True)
class Lesson:
    folder: Path
    relative_path: Path

    @property
    def path(self) -> Path:
        return self.folder / self.relative_path

    @property
    def number(self) -> str:
        return self.relative_path.name[:2]

    @property
    def chapter(self) -> str:
        return self.relative_path.parent.name

    def read(self) -> dict[str, Any]:
        """The notebook as plain JSON, which is far quicker than through nbformat."""
        try:
            notebook = json.loads(self.path.read_bytes())
            return {"cells": list(notebook["cells"]), "metadata": dict(notebook["metadata"])}
        except (ValueError, KeyError, TypeError):
            raise CourseError(
                f"노트북 파일이 손상되었습니다: {self.path}\n"
                "이 파일을 다른 곳으로 옮기고 dlnlp lab이나 git restore로 새로 받으세요."
            ) from None

    def title(self) -> str:
        return self._opening_line(f"# {self.number}. ")

    def link(self, way_up: str = "") -> str:
        """Markdown, from the folder of the lessons; `way_up` is "../" from a chapter's."""
        return f"[{self.number}. {self.title()}]({way_up}{self.relative_path.as_posix()})"

    def topics(self) -> str:
        """The lecture topics that the lesson covers."""
        return self._opening_line("**강의 주제**: ")

    def _opening_line(self, prefix: str) -> str:
        lines = "".join(self.read()["cells"][0]["source"]).splitlines()
        return next((line.removeprefix(prefix) for line in lines if line.startswith(prefix)), "")

    def saved_run(self) -> dict[str, Any]:
        """What `dlnlp run` noted about the run whose outputs are saved."""
        return self.read()["metadata"].get("dlnlp", {})

    def scores(self) -> list[scores.Score]:
        cells = self.read()["cells"]
        return scores.recorded_in(output for cell in cells for output in cell.get("outputs", ()))


def all_lessons(folder: Path = settings.NOTEBOOKS) -> list[Lesson]:
    if not folder.is_dir():
        raise CourseError(f"폴더가 없습니다: {folder}\n레슨 노트북이 든 폴더를 적어 주세요.")
    paths = (path.relative_to(folder) for path in folder.rglob("[0-9][0-9]_*.ipynb"))
    # Hidden folders hold JupyterLab's checkpoints.
    visible = (path for path in paths if not any(part.startswith(".") for part in path.parts))
    return [Lesson(folder, path) for path in sorted(visible, key=lambda path: path.name)]


def find(name: str) -> Lesson:
    """The lesson meant by `4`, `04`, `04_spam_rnn` or its path."""
    lessons, wanted = all_lessons(), Path(name.strip()).stem.lower()
    for lesson in lessons:
        if wanted and wanted.zfill(2) in (lesson.number, lesson.path.stem):
            return lesson
    numbers = " ".join(lesson.number for lesson in lessons)
    raise CourseError(f"'{name}' 레슨이 없습니다. 다음 번호 중에서 고르세요: {numbers}")


def select(names: Sequence[str]) -> list[Lesson]:
    return list(dict.fromkeys(map(find, names))) if names else all_lessons()


def duration(seconds: float) -> str:
    """A run time as a student would say it."""
    minutes, rest = divmod(max(1, round(seconds / 10)) * 10, 60)
    return " ".join(["약", *(f"{n}{unit}" for n, unit in ((minutes, "분"), (rest, "초")) if n)])
