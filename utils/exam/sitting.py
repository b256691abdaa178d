"""One student's answers to one exam, and what follows from their marks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from utils.exam.blanks import Mark
from utils.exam.problem import Problem


@dataclass
class Attempt:
    """`own_mark` is the student's verdict on the blanks that the program could not decide."""

    problem: Problem
    typed: Sequence[str]
    own_mark: Mark = Mark.UNDECIDED

    def marks(self) -> list[Mark]:
        pairs = zip(self.problem.blanks, self.typed, strict=True)
        return [blank.mark(typed) for blank, typed in pairs]

    def needs_own_mark(self) -> bool:
        return set(self.marks()) - {Mark.RIGHT} == {Mark.UNDECIDED}

    def mark(self) -> Mark:
        """Right only if every blank is."""
        marks = set(self.marks())
        if self.needs_own_mark():
            return self.own_mark
        return marks.pop() if len(marks) == 1 else Mark.WRONG


def to_retry(attempts: Sequence[Attempt]) -> list[Problem]:
    """All that are not known to be right."""
    return [each.problem for each in attempts if each.mark() != Mark.RIGHT]


def lessons_to_revisit(attempts: Sequence[Attempt]) -> list[tuple[str, int]]:
    """Lessons with their number of missed problems, the worst first."""
    missed = (each for each in attempts if each.mark() in (Mark.WRONG, Mark.EMPTY))
    return Counter(each.problem.lesson for each in missed).most_common()
