"""A folder of a student's copies of the lessons, in which no change is ever overwritten."""

import hashlib
from pathlib import Path

from utils import settings
from utils.course.lessons import Lesson
from utils.errors import CourseError
from utils.files import replacing

# One line of sha256 for every copy that we wrote: a file that matches none is the student's.
LEDGER = ".dlnlp-copies"
_EXECUTED = b":run"  # ends the line of a copy that `dlnlp run` wrote


class StudyFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        if self.path.is_relative_to(settings.NOTEBOOKS):
            raise CourseError("원본 레슨이 있는 notebooks 폴더 말고 다른 폴더를 골라 주세요.")
        if not self.path.exists():
            self.path.mkdir(parents=True)
            (self.path / ".gitignore").write_text("*\n", encoding="ascii")
        if not self.path.is_dir():
            raise CourseError(f"폴더가 아니라 파일입니다: {self.path}\n다른 이름을 골라 주세요.")
        (self.path / LEDGER).touch()

    def place_of(self, lesson: Lesson) -> Path:
        return self.path / lesson.relative_path

    def is_changed(self, lesson: Lesson) -> bool:
        return self._matches_no_entry(lesson, b"", _EXECUTED)

    def holds_work(self, lesson: Lesson) -> bool:
        """Whether a fresh copy would wipe out a change, or a run that may have taken all night."""
        return self._matches_no_entry(lesson, b"")

    def _matches_no_entry(self, lesson: Lesson, *endings: bytes) -> bool:
        copy = self.place_of(lesson)
        if not copy.exists():
            return False
        digest, ours = _digest(copy.read_bytes()), (self.path / LEDGER).read_bytes().split()
        return not any(digest + ending in ours for ending in endings)

    def require_unchanged(self, lesson: Lesson) -> None:
        if self.is_changed(lesson):
            raise CourseError(
                f"직접 고친 노트북은 덮어쓰지 않습니다: {self.place_of(lesson)}\n"
                "다른 폴더를 고르거나 이 파일을 옮겨 주세요."
            )

    def write(self, lesson: Lesson, content: bytes, executed: bool = False) -> None:
        self.require_unchanged(lesson)
        entry = _digest(content) + _EXECUTED * executed
        with (self.path / LEDGER).open("r+b") as ledger:
            if entry not in ledger.read().split():
                ledger.write(entry + b"\n")
        with replacing(self.place_of(lesson)) as scratch:
            scratch.write_bytes(content)


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
