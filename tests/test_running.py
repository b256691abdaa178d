"""Running, saving and copying lessons, on a one-cell lesson."""

import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from typer.testing import CliRunner

from utils import course
from utils.cli import app
from utils.course.study import StudyFolder
from utils.errors import CourseError


@pytest.fixture
def make_lesson(offline, tmp_path, monkeypatch):
    def make(*sources, tags=()):
        folder = tmp_path / "lessons"
        folder.mkdir(exist_ok=True)
        code = [new_code_cell(source, metadata={"tags": list(tags)}) for source in sources]
        title = new_markdown_cell("# 01. 제목\n\n**실행 시간**:")
        nbformat.write(new_notebook(cells=[title, *code]), folder / "01_tiny.ipynb")
        (lesson,) = course.all_lessons(folder)
        monkeypatch.setattr(course, "select", lambda names: [lesson])
        return lesson

    return make


def run(*options):
    return CliRunner().invoke(app, ["run", "01", *map(str, options)])


def test_only_save_changes_the_lesson(make_lesson):
    lesson = make_lesson("print('bar', end='\\r'); print(6 * 7)")
    before = lesson.path.read_bytes()
    assert run().exit_code == 0 and lesson.path.read_bytes() == before
    assert run("--save").exit_code == 0
    title, cell = nbformat.read(lesson.path, 4).cells
    assert cell.outputs[0].text == "42\n" and "**실행 시간**: 약" in title.source


def test_saving_clears_corpus_rows_but_keeps_their_count(make_lesson):
    lesson = make_lesson("print('a private row')", tags=["corpus-rows"])
    assert run("--save").exit_code == 0
    cell = nbformat.read(lesson.path, 4).cells[1]
    assert (cell.outputs, cell.execution_count) == ([], 1)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import os; os._exit(1)", "커널이 꺼졌습니다"),
        ("from utils.corpora.sources import show_banner; show_banner('x')", "저장하지 않습니다"),
    ],
)
def test_a_failed_or_sample_run_leaves_the_saved_lesson_whole(make_lesson, source, cause):
    lesson = make_lesson("print(1)", source)
    before = lesson.path.read_bytes()
    result = run("--save")
    assert result.exit_code != 0 and cause in result.output
    assert lesson.path.read_bytes() == before and len(list(lesson.folder.iterdir())) == 1


def test_out_never_overwrites_a_changed_copy(make_lesson, tmp_path):
    lesson, copy = make_lesson("print(1)"), tmp_path / "out" / "01_tiny.ipynb"
    assert run("--out", copy.parent).exit_code == 0 and not lesson.saved_run()
    copy.write_text("my notes")
    assert "덮어쓰지 않습니다" in run("--out", copy.parent).output
    assert copy.read_text() == "my notes"


def test_a_study_folder_updates_only_untouched_copies(make_lesson, tmp_path):
    lesson, study = make_lesson("1"), StudyFolder(tmp_path / "내 공부")
    for version in (b"first", b"second"):
        study.write(lesson, version)
    assert study.place_of(lesson).read_bytes() == b"second"
    study.place_of(lesson).write_bytes(b"mine")
    with pytest.raises(CourseError, match="덮어쓰지"):
        StudyFolder(study.path).write(lesson, b"third")
    assert study.place_of(lesson).read_bytes() == b"mine"


def test_git_ignores_a_new_study_folder(make_lesson, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path / "clone"], check=True)
    StudyFolder(tmp_path / "clone" / "mine").write(make_lesson("1"), b"copy")
    assert subprocess.check_output(["git", "status", "--short"], cwd=tmp_path / "clone") == b""
