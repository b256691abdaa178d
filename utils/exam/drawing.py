"""Drawing an exam. Its seed and settings fix it."""

import secrets
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice, zip_longest
from typing import Literal, TypeVar

from utils import questions, settings
from utils.course.contents import CHAPTERS as CHAPTER_TITLES
from utils.errors import CourseError
from utils.exam.concepts import as_problem
from utils.exam.dice import Dice
from utils.exam.problem import Kind, Problem
from utils.exam.problems import KINDS

T = TypeVar("T")
Only = Literal["calculation", "concept"]

MAX_COUNT = 1000
_FIRST_LESSONS = ("01", "09", "15", "20", "23", "28", "31")
CHAPTERS = dict(enumerate(list(CHAPTER_TITLES.values())[: len(_FIRST_LESSONS)], start=1))
_REDRAWS = 5


@dataclass(frozen=True)
class Exam:
    seed: int
    problems: Sequence[Problem]
    retries: int = 0

    def retry(self, missed: Iterable[Problem]) -> "Exam":
        """Each missed calculation with new numbers, and each missed concept question again."""
        retries, missed = self.retries + 1, list(missed)
        seen = {problem.question() for problem in self.problems}
        again = [
            as_problem(problem.source, self.seed + retries)
            if problem.source
            else _unseen(KINDS[problem.kind], seen, self.seed, "retry", retries, place)
            for place, problem in enumerate(missed)
        ]
        return Exam(self.seed, again, retries)


def chapter_of(lesson: str) -> int:
    return bisect(_FIRST_LESSONS, lesson)


def draw(
    seed: int | None = None,
    count: int = 20,
    chapters: Iterable[int] = CHAPTERS,
    only: Only | None = None,
) -> Exam:
    """Half calculations and half concept questions, spread over the chapters, in lesson order.

    No concept question comes twice, and no kind of calculation before every other has come.
    """
    seed, chapters = secrets.randbelow(1_000_000) if seed is None else seed, set(chapters)
    _check(seed, count, chapters, only)
    bank = [] if only == "calculation" else questions.bank()
    bank = [question for question in bank if chapter_of(question.lesson) in chapters]
    if only == "concept" and count > len(bank):
        raise CourseError(
            f"고른 범위의 개념 문제는 {len(bank)}개뿐입니다. 문제 수를 줄이거나 범위를 넓히세요."
        )
    turns = Dice(seed).shuffled(sorted(chapters))
    bank.sort(key=lambda question: Dice(seed, question.id).integer(0, 2**32))
    # Backwards, so that a short exam's two halves reach different chapters.
    asked = _dealt(bank, lambda question: question.lesson, turns[::-1])
    concepts = [as_problem(each, seed) for each in asked[: count if only else count // 2]]

    kinds = _dealt(Dice(seed, "kinds").shuffled(KINDS.values()), lambda kind: kind.lesson, turns)
    seen = set[str]()
    calculations = [
        _unseen(kind, seen, seed, place)
        for place, kind in enumerate(islice(cycle(kinds), count - len(concepts)))
    ]
    return Exam(seed, sorted([*concepts, *calculations], key=lambda problem: problem.lesson))


def _dealt(items: Iterable[T], lesson: Callable[[T], str], turns: Sequence[int]) -> list[T]:
    """One from each chapter in turn, until none is left."""
    items = list(items)
    piles = ([item for item in items if chapter_of(lesson(item)) == turn] for turn in turns)
    return [item for row in zip_longest(*piles) for item in row if item is not None]


def _unseen(kind: Kind, seen: set[str], *seed: int | str) -> Problem:
    """Numbers not seen yet, unless a very long exam has nearly used up the kind."""
    for attempt in range(_REDRAWS):
        problem = kind.draw(*seed, attempt)
        if problem.question() not in seen:
            break
    seen.add(problem.question())
    return problem


def _check(seed: int, count: int, chapters: set[int], only: str | None) -> None:
    if not isinstance(seed, int) or not 0 <= seed <= settings.MAX_SEED:
        raise CourseError(f"시드는 0부터 {settings.MAX_SEED}까지의 정수로 정하세요.")
    if not isinstance(count, int) or not 1 <= count <= MAX_COUNT:
        raise CourseError(f"문제 수는 1부터 {MAX_COUNT:,}까지의 정수로 정하세요.")
    if not chapters or not chapters <= set(CHAPTERS):
        raise CourseError(f"범위는 1장부터 {len(CHAPTERS)}장 중에서 하나 이상 고르세요.")
    if only not in (None, "calculation", "concept"):
        raise CourseError("문제의 종류는 calculation(계산)이나 concept(개념) 중에서 고르세요.")
