"""What both sides are measured with."""

import resource
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from multiprocessing import get_context
from typing import Any, TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Side:
    """One side's run. Scores are out of 100; what was not measured is None."""

    seconds: float
    score: float | None = None
    peak_gb: float | None = None
    curve: list[tuple[float, float]] = field(default_factory=list)  # seconds, validation score
    extrapolated: bool = False

    def seconds_to_reach(self, validation_score: float) -> float | None:
        # Keras averages in float32, so one count of right answers can give two figures.
        reached = (seconds for seconds, score in self.curve if score >= validation_score - 1e-3)
        return next(reached, None)


@dataclass(frozen=True)
class Comparison:
    work: str
    textbook: Side
    ours: Side
    waits: dict[str, float] = field(default_factory=dict)  # seconds

    @property
    def ratio(self) -> float:
        return self.textbook.seconds / self.ours.seconds


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    return statistics.median(timed(work)[0] for _ in range(repeats))


def peak_gb() -> float:
    """This process' largest resident memory so far."""
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def in_new_process(work: Callable[..., Result], *arguments: Any) -> Result:
    """So that no run inherits another's memory, imports or compiled graphs."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()
