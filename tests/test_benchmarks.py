"""The benchmark's arithmetic and plumbing, on the samples. No test here asserts a time."""

import json
import subprocess
import sys

import pytest

from benchmarks import report, textbook
from benchmarks.measuring import Comparison, Side
from benchmarks.recipes import RECIPES
from utils import settings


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
