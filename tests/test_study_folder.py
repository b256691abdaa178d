"""What `dlnlp lab` replaces in a study folder, and what it keeps."""

from typer.testing import CliRunner

from utils import course
from utils.cli import app
from utils.course.study import StudyFolder


def test_lab_renews_old_copies_but_keeps_changes_and_runs(tmp_path, monkeypatch):
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", lambda options: None)
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path))
    study = StudyFolder(tmp_path / "내 공부")
    old, changed, executed = lessons = course.select(["01", "02", "03"])
    study.write(old, b"an earlier release")
    study.write(changed, b"an earlier release")
    study.place_of(changed).write_bytes(b"my notes")
    for output in (b"a short run", b"a night's run"):
        study.write(executed, output, executed=True)

    assert CliRunner().invoke(app, ["lab", str(study.path)]).exit_code == 0
    found = [study.place_of(lesson).read_bytes() for lesson in lessons]
    assert found == [old.path.read_bytes(), b"my notes", b"a night's run"]
