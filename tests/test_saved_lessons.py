"""What is saved in the notebooks and the question bank."""

import re
import subprocess
import sys
from collections import Counter

import nbformat
import pytest

from utils import course, questions, settings
from utils.course.code_hash import code_hash
from utils.course.running import is_banner

LESSONS = course.all_lessons()
every_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.number)
TAUGHT = [lesson for lesson in LESSONS[1:] if lesson.chapter != "8_review"]
taught_lesson = pytest.mark.parametrize("lesson", TAUGHT, ids=lambda lesson: lesson.number)
DRAWS = re.compile(r"^display\.(learning_curve|heatmap|bars|flow|slider|compare_scores)\(", re.M)


def cells(lesson, kind):
    return [cell for cell in nbformat.read(lesson.path, 4).cells if cell.cell_type == kind]


def has_tag(cell, tag):
    return tag in cell.metadata.get("tags", ())


@every_lesson
def test_saved_from_one_real_run_of_the_present_code(lesson):
    remedy = f"run: dlnlp run {lesson.number} --save"
    assert lesson.saved_run().get("code_hash") == code_hash(lesson.read()), remedy
    assert lesson.saved_run()["size"] == "laptop", remedy
    counts = [cell.execution_count for cell in cells(lesson, "code")]
    assert counts == list(range(1, len(counts) + 1)), remedy
    assert not [score for score in lesson.scores() if "sample" in str(score)]


@every_lesson
def test_outputs_hold_figures_but_no_corpus_rows_noise_or_dead_widgets(lesson):
    for cell in cells(lesson, "code"):
        kinds = {kind for output in cell.outputs for kind in output.get("data", {})}
        assert not (has_tag(cell, "corpus-rows") and cell.outputs)
        assert has_tag(cell, "corpus-rows") or not re.search(
            r"worst_mistakes|\.head\(\)", cell.source
        )
        assert "image/png" in kinds or not DRAWS.search(cell.source)
        assert not any("widget" in kind for kind in kinds)
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            assert not is_banner(output) and "\r" not in output.get("text", "")


@every_lesson
def test_links_lead_to_lessons(lesson):
    prose = "\n".join(cell.source for cell in cells(lesson, "markdown"))
    assert not [
        to
        for to in re.findall(r"\]\((\S+?\.ipynb)\)", prose)
        if not (lesson.path.parent / to).exists()
    ]


@taught_lesson
def test_has_compared_cells_traps_with_demonstrations_and_its_questions(lesson):
    everything = nbformat.read(lesson.path, 4).cells
    compared = [c for c in cells(lesson, "code") if not has_tag(c, "nbval-ignore-output")]
    traps = [index for index, cell in enumerate(everything) if has_tag(cell, "trap")]
    assert sum(bool(cell.outputs) for cell in compared) >= 3 and traps and lesson.topics()
    for index in traps:
        assert "**흔한 표현**" in everything[index].source and everything[index + 1] in compared
    kinds = Counter(question.kind for question in questions.for_lesson(lesson.number))
    assert kinds.total() >= 5 and kinds["essay"] >= 1
    assert everything[-1].source == f'display.quiz("{lesson.number}")'


def test_questions_are_distinct_and_well_formed():
    bank = questions.bank()
    assert len({q.id for q in bank}) == len({q.question for q in bank}) == len(bank)
    for question in bank:
        assert question.kind in ("choice", "short", "essay") and question.explanation
        assert (question.kind == "choice") == (2 <= len(question.wrong) <= 4)
        assert len(set(question.choices())) == len(question.choices())
    places = Counter(q.choices().index(q.answer) for q in bank if q.wrong)
    assert max(places.values()) < places.total() / 2


def test_the_code_hash_sees_code_but_not_comments_or_layout():
    def hashed(source):
        return code_hash({"cells": [{"cell_type": "code", "source": source}]})

    assert (
        hashed("x = f(1, 'a')") == hashed('x = f(\n  1, "a"\n)  # why') != hashed("x = f(0, 'a')")
    )


@pytest.mark.parametrize(("saved", "outcome"), [("3/4", 0), ("2/3", 1)])
def test_nbval_notices_a_changed_worked_example(saved, outcome, tmp_path):
    notebook = nbformat.read(course.find("03").path, 4)
    index = next(i for i, cell in enumerate(notebook.cells) if "p_free_given_spam" in cell.source)
    notebook.cells = notebook.cells[: index + 1]
    (printed,) = notebook.cells[-1].outputs
    printed.text = printed.text.replace("= 3/4", f"= {saved}")
    nbformat.write(notebook, tmp_path / "copy.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "copy.ipynb"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert (result.returncode, b"Cell outputs differ" in result.stdout) == (outcome, bool(outcome))


def test_the_documented_scores_are_the_saved_ones():
    readme, results = (
        (settings.ROOT / name).read_text("utf-8") for name in ("README.md", "docs/results.md")
    )
    assert course.results_table(LESSONS) in results, "paste in: dlnlp results --markdown"
    headlines = re.findall(r"^\| (\d\d) \|.*\| (\d+\.\d\d) \| (\d+\.\d\d) \|$", readme, re.M)
    assert headlines
    baselines = [score for lesson in LESSONS for score in lesson.scores() if score.baseline]
    for number, neural, simple in headlines:
        own = [score for score in course.find(number).scores() if not score.baseline]
        best = max(own, key=lambda score: score.value)
        assert float(neural) == best.value
        assert f"| {number} | {best.model} | {neural} |" in results, "run: benchmarks.seeds"
        assert float(simple) == max(s.value for s in baselines if s.corpus == best.corpus)
