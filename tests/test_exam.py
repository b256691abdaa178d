"""Drawing an exam, the command, and the widgets without a browser."""

import json
import re
import subprocess
import sys
from collections import Counter
from hashlib import sha256

import pytest
from ipywidgets.widgets.widget import _instances as open_widgets

from utils import course, exam, questions
from utils.errors import CourseError
from utils.exam import Mark, paper
from utils.exam.blanks import Choice
from utils.exam.drawing import MAX_COUNT, chapter_of
from utils.exam.sitting import Attempt, lessons_to_revisit
from utils.exam.widgets import ExamRoom


def test_the_bank_covers_every_lecture_item_and_every_error():
    bank = questions.bank()
    assert len(bank) >= 200
    assert {topic for question in bank for topic in question.topics} == set(range(1, 82))
    assert {trap for question in bank for trap in question.traps} >= {f"E{n}" for n in range(1, 21)}


def test_chapters_are_the_folders_of_the_lessons():
    taught = {question.lesson for question in questions.bank()}
    for number in taught | {kind.lesson for kind in exam.KINDS.values()}:
        assert course.find(number).chapter.startswith(f"{chapter_of(number)}_")


def test_a_seed_fixes_the_exam():
    first, again, other = (paper.records(exam.draw(seed, 40)) for seed in (7, 7, 8))
    assert first == again != other
    assert len({exam.draw(count=1).seed for _ in range(5)}) > 1


def test_a_seed_gives_the_same_calculations_on_every_python():
    """Changing a kind changes this on purpose. Changing the version of Python must not."""
    printed = paper.records(exam.draw(1, 5 * len(exam.KINDS), only="calculation"))
    assert sha256(json.dumps(printed).encode()).hexdigest()[:16] == "e47a7239407770e0"


@pytest.mark.parametrize("chapters", [[1], [4], [7], [2, 6], list(exam.CHAPTERS)], ids=str)
@pytest.mark.parametrize("count", [1, 7, 30])
def test_an_exam_has_its_length_and_chapters_and_no_repeat(chapters, count):
    problems = exam.draw(count, count, chapters).problems
    reached = {chapter_of(problem.lesson) for problem in problems}
    assert len({problem.question() for problem in problems}) == len(problems) == count
    assert reached <= set(chapters) and (count < 30 or reached == set(chapters))
    available = sum(chapter_of(question.lesson) in chapters for question in questions.bank())
    assert sum(bool(problem.source) for problem in problems) == min(count // 2, available)


def test_no_kind_comes_twice_before_all_have_come():
    problems = exam.draw(0, len(exam.KINDS), only="calculation").problems
    assert Counter(problem.kind for problem in problems) == Counter(list(exam.KINDS))


def test_every_question_of_the_bank_can_be_drawn_and_printed():
    bank = questions.bank()
    drawn = exam.draw(0, len(bank), only="concept")
    assert {problem.source.id for problem in drawn.problems} == {question.id for question in bank}
    assert not re.findall(r"\$|\\[a-z]+", re.sub("`[^`]*`", "", paper.paper(drawn)))


def test_equations_are_plain_text_in_a_terminal_but_code_is_left_alone():
    assert paper.without_latex(r"$P(A \mid B)$, $s_{t-1}$, `$x$`") == "P(A | B), s_(t-1), `$x$`"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"seed": -1}, "시드"),
        ({"count": 0}, "문제 수"),
        ({"count": MAX_COUNT + 1}, "문제 수"),
        ({"chapters": []}, "범위"),
        ({"chapters": [8]}, "범위"),
        ({"only": "essay"}, "종류"),
        ({"count": 100, "chapters": [4], "only": "concept"}, "개뿐"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(CourseError, match=cause):
        exam.draw(**settings)


def test_a_retry_has_the_missed_kinds_with_new_numbers():
    first = exam.draw(5, 20)
    missed = first.problems[::2]
    second = first.retry(missed)
    assert second == first.retry(missed) != second.retry(second.problems)
    for old, new in zip(missed, second.problems, strict=True):
        assert (new.kind, new.source) == (old.kind, old.source)
        assert old.source or new.question() != old.question()


def test_a_problem_is_right_only_if_every_blank_is():
    problem = exam.KINDS["lstm-parameters"].draw(0)
    first, second = (blank.key() for blank in problem.blanks)
    for typed, unjudged, judged_right in [
        ([first, second], Mark.RIGHT, Mark.RIGHT),
        ([first, "0"], Mark.WRONG, Mark.WRONG),
        ([first, ""], Mark.WRONG, Mark.WRONG),
        (["", ""], Mark.EMPTY, Mark.EMPTY),
        ([first, "4×5"], Mark.UNDECIDED, Mark.RIGHT),
        (["0", "4×5"], Mark.WRONG, Mark.WRONG),
    ]:
        assert Attempt(problem, typed).mark() == unjudged
        assert Attempt(problem, typed, Mark.RIGHT).mark() == judged_right
    other = Attempt(exam.KINDS["bayes"].draw(0), ["", ""])
    attempts = [other, *(Attempt(problem, [first, last]) for last in ("0", "", second, "?"))]
    assert lessons_to_revisit(attempts) == [("06", 2), ("03", 1)]


def test_the_command_prints_json(dlnlp):
    result = dlnlp("exam", "--seed", 3, "--count", 60, "--json", PYTHONHASHSEED="1")
    rows = json.loads(result.stdout)
    assert rows == paper.records(exam.draw(3, 60)) and not result.stderr
    for row in rows:
        assert list(row) == ["kind", "lesson", "question", "answer", "solution"]
        assert all(row.values()) and re.fullmatch(r"\d\d", row["lesson"])


def test_the_command_prints_the_key_after_the_paper_even_into_a_cp949_pipe(dlnlp):
    options = ("--count", 12, "--chapter", 2, "--chapter", 4, "--only", "calculation")
    printed = dlnlp("exam", *options, PYTHONIOENCODING="cp949").stdout
    asked, key = printed.split("# 정답과 풀이")
    assert asked.count("## 문제") == key.count("**정답**") == 12 and "정답**" not in asked
    seed = int(re.search(r"시드 (\d+)", asked)[1])
    assert printed.strip() == paper.paper(exam.draw(seed, 12, [2, 4], "calculation"))


def test_the_command_refuses_plainly(dlnlp):
    result = dlnlp("exam", "--chapter", 9)
    assert result.returncode == 1 and not result.stdout
    assert result.stderr.startswith("범위는") and "Traceback" not in result.stderr


def test_an_exam_loads_no_keras():
    script = (
        "import sys; from utils.exam import draw, paper, widgets; widgets.ExamRoom().mark();"
        "paper.paper(draw(0, 100)); sys.exit(bool({'keras', 'tensorflow'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.fixture
def room():
    room = ExamRoom()
    room.seed.value, room.only.value = "１１", "calculation"
    room.start_button.click()
    return room


def answer(card):
    for field, blank in zip(card.fields, card.problem.blanks, strict=True):
        field.value = blank.key() if isinstance(blank, Choice) else blank.key().strip("`")


def report(room):
    return room.report.outputs[0]["data"]["text/markdown"]


def test_marking_judging_and_retrying(room):
    assert room.exam == exam.draw(11, 10, only="calculation")
    blank, unread, *others = room.paper.children
    for card in (unread, *others):
        answer(card)
    unread.fields[0].value = "글쎄요"
    assert not unread.solution.outputs and room.retry_button.disabled
    room.mark_button.click()
    assert "8 / 10" in report(room) and "2번은" in report(room) and unread.fields[0].disabled
    assert course.find(blank.problem.lesson).relative_path.as_posix() in report(room)
    unread.own_mark.value = Mark.RIGHT
    assert "9 / 10" in report(room) and "2번은" not in report(room)

    room.retry_button.click()
    (card,) = room.paper.children
    assert card.problem.kind == blank.problem.kind and not room.report.outputs
    room.mark_button.click()
    answer(card)  # keystrokes that the click overtook
    assert "1 / 1" in report(room) and room.retry_button.disabled


def test_unmarked_answers_survive_one_click_and_bad_settings(room):
    cards = room.paper.children
    answer(cards[0])
    for seed, message in [("<b>", "시드"), ("1.5", "시드"), ("-1", "시드"), ("12", "한 번 더")]:
        room.seed.value = seed
        room.start_button.click()
        assert room.paper.children == cards and message in room.notice.value
    room.start_button.click()
    assert room.exam.seed == 12


def test_old_papers_are_closed(room):
    before = len(open_widgets)
    room.start_button.click()
    assert len(open_widgets) == before


def test_the_exams_cell_is_locked():
    """After a click on a button, the keys M, X or 2 would convert or cut the cell."""
    cells = course.find("40").read()["cells"]
    (cell,) = [cell for cell in cells if "".join(cell["source"]) == "widgets.sit()"]
    assert cell["metadata"]["editable"] is cell["metadata"]["deletable"] is False
