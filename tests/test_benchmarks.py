"""The benchmark's arithmetic and plumbing, on the samples. No test here asserts a time."""

import json
import subprocess
import sys

import nbformat
import pytest

from benchmarks import report, seeds, textbook
from benchmarks.measuring import Comparison, Side
from benchmarks.recipes import RECIPES
from utils import course, scores, settings
from utils.errors import CourseError


def benchmark(*arguments):
    command = [sys.executable, "-m", "benchmarks", *arguments]
    return subprocess.run(command, cwd=settings.ROOT, capture_output=True, text=True)


def test_the_table_has_the_ratio_and_when_each_side_reached_the_textbooks_best():
    theirs = Side(300, 85, 1.5, [(100, 80), (200, 86), (300, 84)])
    ours, worse = Side(20, 87, 1, [(10, 85), (20, 88)]), Side(20, 70, 1, [(20, 71)])
    rows = report.speed_table([Comparison("a", theirs, ours), Comparison("b", theirs, worse)])
    assert "| a | 15.0x | 300 / 20.0 | 85.00 / 87.00 | 200 / 20 (to 86.00) | 1.5 / 1.0 |" in rows
    assert "200 / never" in rows and "extrapolated" not in rows


def test_an_extrapolated_time_says_so():
    guessed = Comparison("a", Side(300, extrapolated=True), Side(20))
    assert "300* / 20.0" in (table := report.speed_table([guessed])) and "extrapolated" in table
    assert report.as_json(guessed)["textbook"]["extrapolated"]


@pytest.mark.parametrize("lesson", RECIPES)
def test_a_recipe_pads_to_its_length_and_never_trains_on_the_validation_rows(lesson):
    task = textbook.Task(recipe := RECIPES[lesson])
    corpus, (x, y) = task.corpus, task.arrays(task.train)
    rows = len(corpus.train) + len(corpus.validation)
    assert len(task.train) + len(task.held_out) == rows
    assert task.held_out[: len(corpus.validation)].equals(corpus.validation)
    assert len(task.held_out) == max(len(corpus.validation), round(recipe.held_out * rows))
    assert x.shape == (len(y), recipe.length)
    assert task.model()(x[:2]).shape[:-1] == y[:2].shape


def another_run(folder, value=0.0, **run):
    """Lesson 06 as if it had been run again, with every score at `value`."""
    lesson = course.find("06")
    notebook = nbformat.read(lesson.path, 4)
    notebook.metadata.dlnlp.update(run)
    for output in (output for cell in notebook.cells for output in cell.get("outputs", ())):
        output.get("data", {}).get(scores.MIME_TYPE, {})["value"] = value
    folder.mkdir()
    nbformat.write(notebook, folder / lesson.path.name)
    return folder


def test_seeds_are_tabulated_for_the_last_model(tmp_path):
    folders = [another_run(tmp_path / "a", 70, seed=7), another_run(tmp_path / "b", 80, seed=3)]
    header, _, row = seeds.table(folders).splitlines()
    saved = course.find("06").scores()[-1]
    assert "| seed 42 | seed 7 | seed 3 | mean |" in header
    mean = (saved.value + 150) / 3
    assert row == f"| 06 | {saved.model} | {saved.value:.2f} | 70.00 | 80.00 | {mean:.2f} |"


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        ({"seed": 42}, "same seed"),
        ({"seed": 1, "size": "sample"}, "size"),
        ({"seed": 1, "code_hash": "old"}, "code_hash"),
    ],
)
def test_a_run_that_differs_by_more_or_less_than_its_seed_is_refused(run, cause, tmp_path):
    with pytest.raises(CourseError, match=cause):
        seeds.table([another_run(tmp_path / "a", **run)])


def test_an_unknown_part_is_refused():
    result = benchmark("07")
    assert result.returncode == 1 and "Choose from: 06" in result.stderr


@pytest.mark.slow
def test_the_command_runs_both_sides():
    result = benchmark("12", "translate", "morphemes", "--json")
    assert result.returncode == 0, result.stderr
    train, translate, morphemes = json.loads(result.stdout)
    assert [train["work"], morphemes["work"]] == ["train 12", "Korean morphemes"]
    assert len(train["textbook"]["curve"]) == RECIPES["12"].epochs and train["ours"]["score"] > 60
    expected = train["textbook"]["seconds"] / train["ours"]["seconds"]
    assert train["ratio"] == pytest.approx(expected, abs=0.01)
    assert translate["textbook"]["score"] == pytest.approx(translate["ours"]["score"], abs=0.5)
