"""The bank's questions as exam problems."""

from utils.exam.blanks import Blank, Choice, Essay, FreeText
from utils.exam.problem import Problem
from utils.exam.writing import paragraphs, stacked
from utils.questions import KIND_NAMES, Question


def as_problem(question: Question, seed: int) -> Problem:
    """The seed orders the choices."""
    statement = question.question
    blank: Blank
    if question.kind == "choice":
        blank = choice = Choice("", question.choices(seed), question.answer)
        statement = paragraphs(statement, stacked(choice.numbered()))
    else:
        blank = (Essay if question.kind == "essay" else FreeText)("", question.answer)
    return Problem(
        question.kind,
        KIND_NAMES[question.kind],
        question.lesson,
        statement,
        [blank],
        question.explanation,
        source=question,
    )
