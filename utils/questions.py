"""The question bank: one file a lesson in data/questions."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Literal

from utils import settings
from utils.errors import CourseError

FOLDER = settings.DATA / "questions"
CIRCLED = "①②③④⑤"  # the marks of the choices
KIND_NAMES = {"choice": "객관식", "short": "단답형", "essay": "서술형"}


@dataclass(frozen=True)
class Question:
    """Texts are Markdown. For a choice question, `answer` is the right choice."""

    lesson: str
    id: str
    kind: Literal["choice", "short", "essay"]
    question: str
    answer: str
    explanation: str
    wrong: list[str] = field(default_factory=list)
    topics: list[int] = field(default_factory=list)
    traps: list[str] = field(default_factory=list)

    def choices(self, seed: int = 0) -> list[str]:
        """The right and wrong choices, in an order fixed by the seed on every Python."""
        return sorted(
            [self.answer, *self.wrong] if self.wrong else [],
            key=lambda choice: sha256(f"{seed} {self.id} {choice}".encode()).digest(),
        )


def circled(choices: Sequence[str]) -> dict[str, str]:
    """Each choice as it is shown, after its mark."""
    return {choice: f"{CIRCLED[place]} {choice}" for place, choice in enumerate(choices)}


def explained(kind: str, answer: str, explanation: str) -> str:
    """Markdown: a question's key."""
    headings = ("모범 답안", "채점 포인트") if kind == "essay" else ("정답", "해설")
    return f"**{headings[0]}**: {answer}\n\n**{headings[1]}**: {explanation}"


def for_lesson(lesson: str) -> list[Question]:
    path = FOLDER / f"{lesson}.toml"
    if not path.is_file():
        raise CourseError(f"레슨 '{lesson}'의 확인 문제가 없습니다. '06'처럼 두 자리로 적으세요.")
    entries = tomllib.loads(path.read_text(encoding="utf-8"))["question"]
    return [Question(lesson, **entry) for entry in entries]


def bank() -> list[Question]:
    return [
        question for path in sorted(FOLDER.glob("*.toml")) for question in for_lesson(path.stem)
    ]
