"""The dlnlp command, in a process of its own."""

import json
import subprocess
import sys

import pytest

from utils import course, settings


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["run", "99"], {}, "'99' 레슨이 없습니다"),
        (["run", "04"], {"DLNLP_SIZE": "huge"}, "sample, laptop, full"),
        (["run", "04"], {"DLNLP_SEED": "-1"}, "정수로"),
        (["run", "04"], {"DLNLP_DATA": "nowhere"}, "DLNLP_DATA가 가리키는 폴더가 없습니다"),
        (["lab"], {"DLNLP_SIZE": "huge"}, "sample, laptop, full"),
        (["run", "04", "--save"], {}, "저장하지 않습니다"),
        (["run", "04", "--save", "--out", "x"], {}, "하나만"),
        (["run", "04", "--out", settings.NOTEBOOKS], {}, "다른 폴더"),
        (["results", "nowhere"], {}, "폴더가 없습니다"),
    ],
)
def test_bad_input_gets_a_short_message(dlnlp, arguments, variables, cause):
    result = dlnlp(*arguments, **variables)
    assert result.returncode == 1 and cause in result.stderr
    assert len(result.stderr.splitlines()) <= 2


def test_a_damaged_notebook_is_named(dlnlp, tmp_path):
    (tmp_path / "04_mine.ipynb").write_text("{")
    assert "04_mine.ipynb" in dlnlp("results", tmp_path).stderr


@pytest.mark.parametrize("name", ["4", "04", " 04_SPAM_rnn ", "notebooks/x/04_spam_rnn.ipynb"])
def test_ways_to_name_a_lesson(name):
    assert course.find(name).number == "04"


def test_settings_ignore_case_and_stray_spaces(monkeypatch):
    monkeypatch.setenv("DLNLP_SIZE", " Full ")
    assert settings.size() == "full"


def test_a_run_is_read_back_by_results(dlnlp):
    run = dlnlp("run", "3", "--out", "공부 폴더")
    assert (run.returncode, run.stderr) == (0, "") and "[주의]" in run.stdout
    rows = json.loads(dlnlp("results", "공부 폴더", "--json").stdout)
    assert [(row["lesson"], row["baseline"]) for row in rows] == [("03", True), ("03", False)]
    assert list(rows[1]) == [
        *("lesson", "model", "baseline", "corpus", "test_rows", "metric", "value", "train_seconds")
    ]
    assert rows[1]["corpus"] == "SMS Spam (sample)" and f"{rows[1]['value']:.2f}" in run.stdout


@pytest.mark.parametrize(
    ("modules", "absent"),
    [("cli", "pandas"), ("corpora, utils.display, utils.baselines, utils.questions", "keras")],
)
def test_quick_parts_leave_heavy_libraries_unloaded(modules, absent):
    code = f"import sys, utils.{modules}; sys.exit('{absent}' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.slow
def test_lessons_train_on_the_real_corpora(real_data, dlnlp):
    assert dlnlp("run", "04", "11", "15", "16", "--out", "real").returncode == 0
    rows = json.loads(dlnlp("results", "real", "--json").stdout)
    floors = {"SMS Spam": 97, "Penn Treebank": 91}
    trained = [row for row in rows if not row["baseline"]]
    assert len(trained) == 5 and all(row["value"] > floors[row["corpus"]] for row in trained)
