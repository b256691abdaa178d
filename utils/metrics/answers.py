"""Extracted answers, scored by their characters as KorQuAD does."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from operator import truediv

import numpy as np

from utils.metrics.estimates import Estimate, bootstrap

_PUNCTUATION = re.compile(r"[\W_]+")


def _plain(answer: str) -> str:
    return " ".join(_PUNCTUATION.sub(" ", answer).lower().split())


def exact_match(true: str, predicted: str) -> float:
    """1 if the two agree apart from punctuation and letter case, else 0."""
    return float(_plain(true) == _plain(predicted))


def character_f1(true: str, predicted: str) -> float:
    """F1 of the characters that the two share, spaces and punctuation aside."""
    wanted, given = (Counter(_plain(answer).replace(" ", "")) for answer in (true, predicted))
    shared = (wanted & given).total()
    return 2 * shared / (wanted.total() + given.total()) if shared else 0.0


def answer_scores(true: Iterable[str], predicted: Iterable[str]) -> tuple[Estimate, Estimate]:
    """The mean exact match and the mean F1 over the questions, with their intervals."""
    pairs = list(zip(true, predicted, strict=True))

    def mean(metric: str, measure: Callable[[str, str], float]) -> Estimate:
        rows = np.array([(measure(*pair), 1) for pair in pairs])
        return bootstrap(metric, rows, lambda totals: truediv(*totals))

    return mean("exact_match", exact_match), mean("f1", character_f1)
