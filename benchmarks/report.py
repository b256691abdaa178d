"""The measurements as Markdown and as JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from benchmarks.measuring import Comparison
from utils.markdown import markdown_table


def as_json(comparison: Comparison) -> dict[str, Any]:
    return {"work": comparison.work, "ratio": round(comparison.ratio, 2), **asdict(comparison)}


def speed_table(comparisons: Sequence[Comparison]) -> str:
    header = ["work", "ratio", "seconds", "test score", "seconds to the textbook's best", "peak GB"]
    table = markdown_table(header, map(_row, comparisons))
    note = "Each pair is textbook / ours."
    if any(each.textbook.extrapolated for each in comparisons):
        note += " A time marked * is extrapolated from a timed part of the work."
    return f"{table}\n\n{note}"


def waits_table(waits: Mapping[str, float]) -> str:
    rows = ([name, f"{1000 * seconds:,.0f}"] for name, seconds in waits.items())
    return markdown_table(["wait", "milliseconds"], rows)


def _row(comparison: Comparison) -> list[str]:
    sides = textbook, ours = comparison.textbook, comparison.ours
    reached = "–"
    if textbook.curve:
        best = max(score for _, score in textbook.curve)
        times = [side.seconds_to_reach(best) for side in sides]
        reached = f"{_pair(times, '.0f', missing='never')} (to {best:.2f})"
    return [
        comparison.work,
        f"{comparison.ratio:.1f}x",
        f"{textbook.seconds:,.0f}{'*' * textbook.extrapolated} / {ours.seconds:.1f}",
        _pair([side.score for side in sides], ".2f"),
        reached,
        _pair([side.peak_gb for side in sides], ".1f"),
    ]


def _pair(figures: Sequence[float | None], form: str, missing: str = "–") -> str:
    return " / ".join(missing if figure is None else format(figure, form) for figure in figures)
