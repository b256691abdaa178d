"""Source listings, and questions with their answers folded away."""

import inspect
import textwrap
from typing import Any

from IPython.display import Markdown, display

from utils import questions


def source(*definitions: Any) -> None:
    """List the real source of functions, methods or classes."""
    code = "\n\n".join(textwrap.dedent(inspect.getsource(item)) for item in definitions)
    display(Markdown(f"```python\n{code}```"))


def folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def quiz(lesson: str) -> None:
    """A lesson's questions from the bank."""
    numbered = enumerate(questions.for_lesson(lesson), start=1)
    display(Markdown("\n\n---\n\n".join(_as_markdown(*pair) for pair in numbered)))


def _as_markdown(number: int, question: questions.Question) -> str:
    choices = questions.circled(question.choices())
    answer = choices.get(question.answer, question.answer)
    body = questions.explained(question.kind, answer, question.explanation)
    parts = [
        f"**문제 {number}** ({questions.KIND_NAMES[question.kind]}) {question.question}",
        "  \n".join(choices.values()),
        folded("답 보기", body),
    ]
    return "\n\n".join(filter(None, parts))
