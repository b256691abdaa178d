"""A problem on a paper, and a kind of calculation that can be drawn again and again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from utils.exam.blanks import Blank, Choice, Number, Numbers
from utils.exam.dice import Dice
from utils.exam.writing import paragraphs, stacked
from utils.questions import Question, explained

_ROUNDING = "소수로 답할 때는 마지막에 한 번만 반올림하여 소수 둘째 자리까지 쓰세요."
_FRACTIONS = "분수로 답해도 됩니다."


@dataclass(frozen=True)
class Problem:
    """Texts are Markdown. `source` is the bank's question, if it is not a calculation."""

    kind: str
    title: str
    lesson: str
    statement: str
    blanks: Sequence[Blank]
    solution: str
    source: Question | None = None

    def labels(self) -> list[str]:
        if len(self.blanks) == 1:
            return [self.blanks[0].label]
        return [f"({place}) {blank.label}" for place, blank in enumerate(self.blanks, start=1)]

    def question(self) -> str:
        """The statement with what is asked, as on a printed paper."""
        if self.source:
            return self.statement
        asked = (
            f"{label}: {'  '.join(blank.numbered())}" if isinstance(blank, Choice) else label
            for label, blank in zip(self.labels(), self.blanks, strict=True)
        )
        return paragraphs(self.statement, stacked(["**구할 것**", *asked]))

    def answer(self) -> str:
        if len(self.blanks) == 1:
            return self.blanks[0].key()
        keys = zip(self.labels(), self.blanks, strict=True)
        return stacked(f"{label}: {blank.key()}" for label, blank in keys)

    def key(self) -> str:
        """The answer, then how to reach it."""
        if self.source:
            return explained(self.kind, self.answer(), self.solution)
        heading = "**정답**: " if len(self.blanks) == 1 else "**정답**\n\n"
        return paragraphs(heading + self.answer(), self.solution)


class Worked(NamedTuple):
    """One calculation with its numbers filled in."""

    statement: Sequence[str]  # paragraphs
    blanks: Sequence[Blank]
    steps: Sequence[str]


@dataclass(frozen=True)
class Kind:
    """`make` returns None for numbers that give a tie or an awkward answer, and is called again."""

    name: str
    lesson: str
    title: str
    make: Callable[[Dice], Worked | None]

    def draw(self, *seed: int | str) -> Problem:
        dice = Dice(self.name, *seed)
        while (worked := self.make(dice)) is None:
            pass
        statement = paragraphs(*worked.statement, _rounding_rule(worked.blanks))
        steps = (f"**{place}단계.** {step}" for place, step in enumerate(worked.steps, start=1))
        return Problem(
            self.name, self.title, self.lesson, statement, worked.blanks, paragraphs(*steps)
        )


def _rounding_rule(blanks: Sequence[Blank]) -> str:
    values = [
        value
        for blank in blanks
        if isinstance(blank, Number | Numbers) and blank.may_round
        for value in (blank.values if isinstance(blank, Numbers) else [blank.value])
    ]
    if any(isinstance(value, float) for value in values):
        return _ROUNDING
    return f"{_FRACTIONS} {_ROUNDING}" if values else ""
