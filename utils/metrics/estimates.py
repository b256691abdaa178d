"""A score with its 95% interval."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from utils.errors import CourseError

RESAMPLES = 1000
_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    """A metric and the ends of its 95% interval, each out of 100."""

    metric: str
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.2f} (95% 구간 {self.low:.2f}~{self.high:.2f})"


def accuracy(true: ArrayLike, predicted: ArrayLike) -> Estimate:
    """The share of equal labels, with Wilson's interval, which stays sound near 100%."""
    true, predicted = np.asarray(true), np.asarray(predicted)
    # NumPy would broadcast (n,) against (n, 1), or compare labels with probabilities, in silence.
    has_fractions = predicted.dtype.kind == "f" and bool((predicted % 1 != 0).any())
    if true.shape != predicted.shape or not true.size or has_fractions:
        raise CourseError(
            f"정답 {true.shape}과 예측 {predicted.shape}은 모양이 같은 레이블 배열이어야 합니다. "
            "확률은 metrics.most_likely()로 레이블로 바꾸세요."
        )
    count, share = true.size, float(np.mean(true == predicted))
    scale = 1 + _Z**2 / count
    centre = (share + _Z**2 / (2 * count)) / scale
    margin = _Z * sqrt(share * (1 - share) / count + _Z**2 / (4 * count**2)) / scale
    low, high = max(0.0, centre - margin), min(1.0, centre + margin)
    return Estimate("accuracy", 100 * share, 100 * low, 100 * high)


def bootstrap(metric: str, counts: np.ndarray, score: Callable[[np.ndarray], float]) -> Estimate:
    """A score of summed counts, one row an example, with the interval from redrawing the rows."""
    if not len(counts):
        raise CourseError("채점할 문장이 없습니다. 문장을 하나 이상 넣어 주세요.")
    size = len(counts)
    return resampled(metric, size, lambda rows: score(np.bincount(rows, minlength=size) @ counts))


def resampled(metric: str, size: int, score: Callable[[np.ndarray], float]) -> Estimate:
    """A score of the rows with the given numbers: on all `size` of them, and on redrawn ones."""
    random = np.random.default_rng(0)
    draws = [score(random.integers(size, size=size)) for _ in range(RESAMPLES)]
    low, high = np.percentile(draws, [2.5, 97.5])
    return Estimate(metric, 100 * float(score(np.arange(size))), 100 * low, 100 * high)


def class_probabilities(outputs: ArrayLike) -> np.ndarray:
    """One column for each class: a sigmoid's lone p becomes (1 - p, p)."""
    outputs = np.asarray(outputs)
    return np.concatenate([1 - outputs, outputs], axis=-1) if outputs.shape[-1] == 1 else outputs


def most_likely(outputs: ArrayLike) -> np.ndarray:
    """Labels from a sigmoid's `(n, 1)` or a softmax's `(n, classes)` output."""
    return class_probabilities(outputs).argmax(axis=-1)
