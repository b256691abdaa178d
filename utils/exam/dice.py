"""Random choices that a seed fixes on every version of Python."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Built on `random()` alone: Python promises its sequence, but not `choice` or `shuffle`'s."""

    def __init__(self, *seed: int | str) -> None:
        self._next = Random(" ".join(map(str, seed))).random

    def integer(self, low: int, high: int) -> int:
        """Both ends included."""
        return low + int(self._next() * (high - low + 1))

    def integers(self, low: int, high: int, count: int) -> list[int]:
        return [self.integer(low, high) for _ in range(count)]

    def matrix(self, low: int, high: int, rows: int, columns: int) -> list[list[int]]:
        return [self.integers(low, high, columns) for _ in range(rows)]

    def pick(self, options: Sequence[T]) -> T:
        return options[self.integer(0, len(options) - 1)]

    def chance(self, probability: float = 0.5) -> bool:
        return self._next() < probability

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._next())

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        return self.shuffled(items)[:count]
