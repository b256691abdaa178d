"""What lesson 40 shows, as Markdown. Nothing that a student typed gets in here."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby

from utils import course
from utils.display.listings import folded
from utils.exam.blanks import Mark
from utils.exam.drawing import CHAPTERS, chapter_of
from utils.exam.problem import Problem
from utils.exam.problems import KINDS
from utils.exam.sitting import Attempt, lessons_to_revisit
from utils.exam.writing import bullets, paragraphs


@cache
def lesson_link(number: str) -> str:
    """From lesson 40's folder."""
    for lesson in course.all_lessons():
        if lesson.number == number:
            return lesson.link("../")
    return f"레슨 {number}"


def heading(number: int, problem: Problem) -> str:
    return f"**문제 {number}** ({problem.title})"


def solution(problem: Problem) -> str:
    return paragraphs(problem.key(), f"**다시 볼 레슨**: {lesson_link(problem.lesson)}")


def folded_paper(problems: Iterable[Problem]) -> str:
    """Problems to work on paper, each with its key folded away."""
    return "\n\n---\n\n".join(
        paragraphs(heading(number, problem), problem.question(), folded("풀이 보기", problem.key()))
        for number, problem in enumerate(problems, start=1)
    )


def catalogue(seed: int) -> str:
    """One example of every kind of calculation, folded under its title."""
    parts = []
    for chapter, kinds in groupby(KINDS.values(), key=lambda kind: chapter_of(kind.lesson)):
        parts.append(f"### {CHAPTERS[chapter]}")
        for problem in (kind.draw(seed) for kind in kinds):
            body = paragraphs(problem.question(), folded("풀이 보기", problem.key()), "---")
            parts.append(folded(f"{problem.title} (레슨 {problem.lesson})", body))
    return paragraphs(*parts)


def report(attempts: Sequence[Attempt]) -> str:
    """The score so far, what is left to mark by hand, and where to read up."""
    counts = Counter(attempt.mark() for attempt in attempts)
    tally = ", ".join(f"{mark} {counts[mark]}" for mark in Mark if counts[mark])
    parts = [f"**점수: {counts[Mark.RIGHT]} / {len(attempts)}** ({tally})"]
    waiting = [str(n) for n, each in enumerate(attempts, 1) if each.mark() == Mark.UNDECIDED]
    if waiting:
        parts.append(
            f"{', '.join(waiting)}번은 아직 점수에 넣지 않았습니다. 정답과 견주어 직접 채점하세요."
        )
    if lessons := lessons_to_revisit(attempts):
        lines = (f"{lesson_link(lesson)}: {count}문제" for lesson, count in lessons)
        parts += ["**다시 볼 레슨**", bullets(lines)]
    elif not waiting:
        parts.append("모두 맞혔습니다. 새 시험으로 다른 문제도 풀어 보세요.")
    return paragraphs(*parts)
