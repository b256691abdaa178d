"""Our side: a lesson's notebook, run as it stands, with one more cell that measures it."""

import pickle
import tempfile
from pathlib import Path
from typing import Any

import nbformat

from benchmarks.measuring import Comparison, Side, in_new_process
from utils import course, scores, settings
from utils.course import running
from utils.errors import CourseError

_REVIEW = "The story was slow at first, but the ending moved me."
_KOREAN_REVIEW = "처음에는 지루했지만 결말이 정말 감동적이었다."
# The function behind each lesson's box, and a sentence to type into it.
TYPED = {
    "06": ("classify", _KOREAN_REVIEW),
    "05": ("classify", _REVIEW),
    "08": ("classify", "The bank raised its lending rate by half a point on Friday."),
    "10": ("classify", _REVIEW),
    "12": ("classify", _KOREAN_REVIEW),
    "17": ("recognise", "Sora Lee flew from Seoul to Madrid to meet Iberia managers."),
    "25": ("translate", "We are going to the station."),
}

_LAST_CELL = """
import pickle, sys
sys.path.insert(0, {root!r})
from benchmarks import measuring, probes
_found = measuring.peak_gb(), probes.typing({respond}, {sentence!r}), {probe}
with open({path!r}, "wb") as _file:
    pickle.dump(_found, _file)
"""


def final_score(recorded: list[scores.Score]) -> scores.Score:
    """That of the model that the lesson arrives at, whether or not it is the best."""
    return [score for score in recorded if not score.baseline][-1]


def training(number: str, quick: bool) -> Comparison:
    recorded, peak_gb, waits, curves = _run(number, "probes.curves(globals())")
    final = final_score(recorded)
    curve = min(curves, key=lambda curve: abs(curve[-1][0] - final.train_seconds))
    ours = Side(curve[-1][0], final.value, peak_gb, curve)
    return Comparison(f"train {number}", in_new_process(_textbook, number, quick), ours, waits)


def translation(quick: bool) -> Comparison:
    _, _, waits, (textbook, ours) = _run("25", f"probes.translation(globals(), {quick})")
    return Comparison("translate a test split", textbook, ours, waits)


def _textbook(number: str, quick: bool) -> Side:
    from utils.notebook import load_keras_quietly

    load_keras_quietly(settings.seed())
    from benchmarks import textbook

    return textbook.train(number, quick)


def _run(number: str, probe: str) -> tuple[list[scores.Score], float, dict[str, float], Any]:
    lesson, (respond, sentence) = course.find(number), TYPED[number]
    notebook = nbformat.read(lesson.path, as_version=4)
    with tempfile.TemporaryDirectory() as scratch:
        copy, found = course.Lesson(Path(scratch), Path(lesson.path.name)), Path(scratch, "found")
        source = _LAST_CELL.format(
            root=str(settings.ROOT),
            respond=respond,
            sentence=sentence,
            probe=probe,
            path=str(found),
        )
        notebook.cells.append(nbformat.v4.new_code_cell(source))
        nbformat.write(notebook, copy.path)
        executed = running.run(copy, lambda _: None)
        peak_gb, (one, ten), probed = pickle.loads(found.read_bytes())
    if executed.metadata.dlnlp["size"] != settings.size():
        raise CourseError(f"Lesson {number} could not get its corpus. Run `dlnlp download` first.")
    outputs = (output for cell in executed.cells for output in cell.get("outputs", ()))
    waits = {f"a sentence typed into lesson {number}": one, f"ten into lesson {number}": ten}
    return scores.recorded_in(outputs), peak_gb, waits, probed
