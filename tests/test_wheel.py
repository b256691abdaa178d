"""The wheel, away from the checkout."""

import os
import subprocess
import sys
import zipfile

import pytest

from utils import course, settings


@pytest.mark.slow
def test_lessons_samples_and_questions_travel_in_the_wheel(tmp_path, dlnlp):
    build = [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, settings.ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    bundled, ahead = tmp_path / "site" / "utils" / "bundled", str(tmp_path / "site")

    assert len(course.all_lessons(bundled / "notebooks")) == len(course.all_lessons())
    where = [sys.executable, "-P", "-c", "from utils import settings; print(settings.ROOT)"]
    printed = subprocess.check_output(where, env=os.environ | {"PYTHONPATH": ahead}, text=True)
    assert printed.strip() == str(bundled)
    assert "나이브 베이즈: 정확도" in dlnlp("run", "03", PYTHONPATH=ahead).stdout
