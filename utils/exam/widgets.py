"""Sitting an exam in a notebook."""

from collections.abc import Callable
from functools import cache
from typing import Any

import ipywidgets

from utils.display import BLUE, GREEN, GREY, RED
from utils.display.tables import inert
from utils.display.widgets import show_widget
from utils.errors import CourseError
from utils.exam import pages, parsing
from utils.exam.blanks import Blank, Choice, Essay, Mark
from utils.exam.drawing import CHAPTERS, Exam, draw
from utils.exam.problem import Problem
from utils.exam.sitting import Attempt, to_retry
from utils.exam.writing import paragraphs
from utils.questions import CIRCLED

_COLOURS = {Mark.RIGHT: GREEN, Mark.WRONG: RED, Mark.EMPTY: RED, Mark.UNDECIDED: BLUE}
_SIGNS = {Mark.RIGHT: "○", Mark.WRONG: "✕", Mark.EMPTY: "✕", Mark.UNDECIDED: "△"}
_ROW = {"flex_flow": "row wrap", "align_items": "center"}
_LABEL = {"width": "28em", "max_width": "95%"}


class Prose(ipywidgets.Output):
    """Markdown, which the notebook itself renders: equations, tables and links to lessons."""

    def __init__(self, markdown: str = "") -> None:
        super().__init__()
        self.write(markdown)

    def write(self, markdown: str) -> None:
        data = {"output_type": "display_data", "data": {"text/markdown": markdown}, "metadata": {}}
        self.outputs = (data,) if markdown else ()


class Card(ipywidgets.VBox):
    """One problem with its fields; once marked, with its marks and solution."""

    def __init__(self, number: int, problem: Problem, on_change: Callable[[Any], None]) -> None:
        self.problem = problem
        self.fields = [_field(blank) for blank in problem.blanks]
        self.signs = [ipywidgets.HTML() for _ in problem.blanks]
        self.solution = Prose()
        self.solution.layout.margin = "0.6em 0 0"
        self.own_mark = ipywidgets.ToggleButtons(
            options=[("맞았습니다", Mark.RIGHT), ("틀렸습니다", Mark.WRONG)],
            value=None,
            description="내 답은",
            layout={"display": "none"},
        )
        rows = []
        for label, field, sign in zip(problem.labels(), self.fields, self.signs, strict=True):
            row = [field, sign]
            if label:
                row.insert(0, ipywidgets.HTML(inert(label.replace("`", "")), layout=_LABEL))
            rows.append(ipywidgets.HBox(row, layout=_ROW))
        for control in (*self.fields, self.own_mark):
            control.observe(on_change, "value")
        question = Prose(paragraphs(pages.heading(number, problem), problem.statement))
        super().__init__(
            [question, *rows, self.solution, self.own_mark],
            layout={"border_left": f"4px solid {GREY}", "padding": "0 1em", "margin": "1em 0"},
        )
        self.add_class("exam-card")

    def attempt(self) -> Attempt:
        typed = [field.value or "" for field in self.fields]
        return Attempt(self.problem, typed, self.own_mark.value or Mark.UNDECIDED)

    def reveal(self) -> None:
        attempt = self.attempt()
        for field, sign, mark in zip(self.fields, self.signs, attempt.marks(), strict=True):
            mark = attempt.own_mark if mark == Mark.UNDECIDED else mark
            field.disabled = True
            sign.value = f'<b style="color: {_COLOURS[mark]}">{_SIGNS[mark]} {mark}</b>'
        self.layout.border_left = f"4px solid {_COLOURS[attempt.mark()]}"
        self.own_mark.layout.display = None if attempt.needs_own_mark() else "none"
        self.solution.write(pages.solution(self.problem))


class ExamRoom(ipywidgets.VBox):
    """The settings, the paper and the report."""

    def __init__(self) -> None:
        self.chapters = {
            number: ipywidgets.Checkbox(True, description=title, indent=False)
            for number, title in CHAPTERS.items()
        }
        self.count = ipywidgets.Dropdown(
            options=(5, 10, 15, 20, 30, 50), value=10, description="문제 수"
        )
        self.only = ipywidgets.Dropdown(
            options=[("계산과 개념", None), ("계산만", "calculation"), ("개념만", "concept")],
            index=0,
            description="종류",
        )
        self.seed = ipywidgets.Text(description="시드", placeholder="비워 두면 매번 새 문제")
        self.start_button = _button("새 시험 시작", self.start)
        self.mark_button = _button("채점하기", self.mark)
        self.retry_button = _button("틀린 유형 다시 풀기", self.retry)
        self.notice, self.title, self.report = ipywidgets.HTML(), ipywidgets.HTML(), Prose()
        self.paper, self.is_marked, self.is_warned = ipywidgets.VBox(), False, False
        super().__init__(
            [
                ipywidgets.HBox(list(self.chapters.values()), layout=_ROW),
                ipywidgets.HBox([self.count, self.only, self.seed], layout=_ROW),
                ipywidgets.HBox([self.start_button, self.notice], layout=_ROW),
                self.title,
                self.report,
                self.paper,
                self.report,  # again, for whoever has read down through the solutions
                ipywidgets.HBox([self.mark_button, self.retry_button]),
            ]
        )
        self.start()

    def attempts(self) -> list[Attempt]:
        return [card.attempt() for card in self.paper.children]

    def start(self) -> None:
        chapters = [number for number, box in self.chapters.items() if box.value]
        try:
            exam = draw(_seed(self.seed.value), self.count.value, chapters, self.only.value)
        except CourseError as error:
            return self._notify(str(error))
        has_answers = any(any(attempt.typed) for attempt in self.attempts())
        if has_answers and not self.is_marked and not self.is_warned:
            self.is_warned = True
            return self._notify("채점하지 않은 답이 있습니다. 버리고 시작하려면 한 번 더 누르세요.")
        self._hand_out(exam)

    def mark(self) -> None:
        self.is_marked = True
        self._refresh()
        self.seed.focus()  # scrolls up to the score; on a button, Space would press it

    def retry(self) -> None:
        if problems := to_retry(self.attempts()):
            self._hand_out(self.exam.retry(problems))
            self.seed.focus()

    def _hand_out(self, exam: Exam) -> None:
        self.exam, self.is_marked, old = exam, False, self.paper.children
        name = f"다시 풀기 {exam.retries}회" if exam.retries else f"연습 시험, 시드 {exam.seed}"
        self.title.value = f"<h3>{name} ({len(exam.problems)}문제)</h3>"
        numbered = enumerate(exam.problems, start=1)
        self.paper.children = [Card(*pair, self._refresh) for pair in numbered]
        self._refresh()
        for card in old:
            _close(card)

    def _refresh(self, change: Any = None) -> None:
        """Also on every change, since a last keystroke can arrive after the click that marks."""
        self.is_warned = False
        self._notify("")
        attempts = self.attempts()
        self.report.write(pages.report(attempts) if self.is_marked else "")
        self.mark_button.disabled = self.is_marked
        self.retry_button.disabled = not (self.is_marked and to_retry(attempts))
        if self.is_marked:
            for card in self.paper.children:
                card.reveal()

    def _notify(self, message: str) -> None:
        self.notice.value = f'<span style="color: {RED}">{inert(message)}</span>'


# One room a kernel, so that a stray Shift + Enter or Run All loses no answers.
_room = cache(ExamRoom)


def sit() -> None:
    """Show an exam to answer."""
    show_widget(_room(), {"text/plain": "(이 셀을 실행하면 여기에 시험지와 답 칸이 나타납니다.)"})


def _field(blank: Blank) -> ipywidgets.ValueWidget:
    if isinstance(blank, Choice):
        # The bank's choices are Markdown, so they stand in the statement and only numbers here.
        names = blank.numbered() if blank.label else CIRCLED
        return ipywidgets.ToggleButtons(
            options=list(zip(names, blank.numbered(), strict=False)),
            value=None,
            style={"button_width": "6em"},
        )
    if isinstance(blank, Essay):
        return ipywidgets.Textarea(placeholder=blank.hint, rows=4, layout={"width": "80%"})
    return ipywidgets.Text(placeholder=blank.hint, layout={"width": "24em", "max_width": "95%"})


def _button(label: str, act: Callable[[], None]) -> ipywidgets.Button:
    button = ipywidgets.Button(description=label, button_style="primary", layout={"width": "12em"})
    button.on_click(lambda _: act())
    return button


def _seed(typed: str) -> int | None:
    if not typed.strip():
        return None
    seed = parsing.number(typed)
    if seed is None or seed != int(seed):
        raise CourseError("시드에는 0 이상의 정수를 적거나, 비워 두세요.")
    return int(seed)


def _close(widget: ipywidgets.Widget) -> None:
    """Widgets live on in the kernel and the browser until they are closed."""
    for child in getattr(widget, "children", ()):
        _close(child)
    for part in (widget, widget.layout, getattr(widget, "style", None)):
        if part:
            part.close()
