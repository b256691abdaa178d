"""An exam for the terminal: a paper with its key, or records for JSON."""

import re

from pylatexenc.latex2text import LatexNodes2Text

from utils.exam.drawing import Exam
from utils.exam.writing import paragraphs

_CODE_OR_EQUATION = re.compile(r"`+[^`]*`+|(\$\$?[^$]+\$\$?)")
_COMPOUND_SCRIPT = re.compile(r"([_^])\{([^(){}]*[-+/][^(){}]*)\}")


def records(exam: Exam) -> list[dict[str, str]]:
    """Texts are Markdown, with equations between dollar signs."""
    return [
        {
            "kind": problem.kind,
            "lesson": problem.lesson,
            "question": problem.question(),
            "answer": problem.answer(),
            "solution": problem.solution,
        }
        for problem in exam.problems
    ]


def paper(exam: Exam) -> str:
    """Every question, then the key."""
    parts = [f"# 연습 시험 (시드 {exam.seed}, {len(exam.problems)}문제)"]
    for number, problem in enumerate(exam.problems, start=1):
        parts += [f"## 문제 {number} ({problem.title})", problem.question()]
    parts += ["-" * 80, "# 정답과 풀이"]
    for number, problem in enumerate(exam.problems, start=1):
        parts += [f"## 문제 {number} (레슨 {problem.lesson})", problem.key()]
    return without_latex(paragraphs(*parts))


def without_latex(markdown: str) -> str:
    def plain(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        # Without its braces s_{t-1} would read as s_t - 1.
        bracketed = _COMPOUND_SCRIPT.sub(r"\1{(\2)}", found[1])
        return LatexNodes2Text().latex_to_text(bracketed).strip()

    return _CODE_OR_EQUATION.sub(plain, markdown)
