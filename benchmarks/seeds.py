"""How far the seed moves a score: the saved lessons beside runs of `dlnlp run --out`."""

import statistics
import sys
from collections.abc import Sequence
from pathlib import Path

import typer

from benchmarks.lessons import final_score
from utils import course
from utils.errors import CourseError
from utils.markdown import markdown_table


def table(folders: Sequence[Path]) -> str:
    """Markdown: each lesson's last model, with a column for the saved run and for each folder."""
    found = [{lesson.number: lesson for lesson in course.all_lessons(each)} for each in folders]
    rows, orders = [], set()
    for saved in course.all_lessons():
        has_model = any(not score.baseline for score in saved.scores())
        if not has_model or not all(saved.number in lessons for lessons in found):
            continue
        runs = [saved, *(lessons[saved.number] for lessons in found)]
        orders.add(_seeds(runs))
        finals = [final_score(run.scores()) for run in runs]
        values = [score.value for score in finals]
        figures = (f"{value:.2f}" for value in [*values, statistics.mean(values)])
        rows.append([saved.number, finals[0].model, *figures])
    if len(orders) != 1:
        raise CourseError("The folders must share a scored lesson, and each must hold one seed.")
    return markdown_table(["lesson", "model", *(f"seed {n}" for n in orders.pop()), "mean"], rows)


def _seeds(runs: Sequence[course.Lesson]) -> tuple[int, ...]:
    notes = [run.saved_run() for run in runs]
    for run, note in zip(runs, notes, strict=True):
        for name in ("code_hash", "size"):
            if note.get(name) != notes[0][name]:
                raise CourseError(f"{run.path} has another {name} than the saved lesson.")
    seeds = tuple(note["seed"] for note in notes)
    if len(set(seeds)) < len(seeds):
        raise CourseError(f"Two runs of lesson {runs[0].number} have the same seed.")
    return seeds


def main(folders: list[Path]) -> None:
    """Tabulate the lessons that all FOLDERS hold, each run with its own DLNLP_SEED."""
    print(table(folders))


if __name__ == "__main__":
    try:
        typer.run(main)
    except CourseError as error:
        sys.exit(str(error))
