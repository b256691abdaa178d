"""The bookkeeping that BPE and WordPiece share: pair counts that a merge updates, not recounts."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise

Pair = tuple[str, str]


def merge_pair(symbols: Sequence[str], pair: Pair, joined: str) -> list[str]:
    """Replace the pair, from left to right, wherever it stands."""
    merged, position = [], 0
    while position < len(symbols):
        is_pair = tuple(symbols[position : position + 2]) == pair
        merged.append(joined if is_pair else symbols[position])
        position += 2 if is_pair else 1
    return merged


class PairCounts:
    """Words as lists of symbols, with the counts of their symbols and adjacent pairs."""

    def __init__(
        self,
        word_counts: Mapping[str, int],
        spell: Callable[[str], list[str]] = list,
        score: Callable[["PairCounts", Pair], float] | None = None,
    ) -> None:
        """`score` ranks the pairs, by default by their count; 0 rules a pair out."""
        self.words, self.frequencies = list(map(spell, word_counts)), list(word_counts.values())
        self.pairs, self.symbols = Counter[Pair](), Counter[str]()
        self._score = score
        self._holders: defaultdict[Pair, set[int]] = defaultdict(set)
        self._pairs_with: defaultdict[str, set[Pair]] = defaultdict(set)
        self._heap: list[tuple[float, Pair]] = []
        for index in range(len(self.words)):
            self._count(index, +1)
        self._rank(self.pairs)

    def score(self, pair: Pair) -> float:
        count = self.pairs[pair]
        return self._score(self, pair) if self._score and count else count

    def best(self) -> Pair | None:
        """The pair with the highest score; of several, the one met first in reading the words."""
        tied: set[Pair] = set()
        top = 0.0
        while self._heap and -self._heap[0][0] >= top:
            negated, pair = heapq.heappop(self._heap)
            if -negated == self.score(pair):  # or else a merge has outdated this entry
                top = -negated
                tied.add(pair)
        self._rank(tied)
        return min(tied, key=self._first_place, default=None)

    def merge(self, pair: Pair, joined: str) -> None:
        changed: set[Pair] = set()
        for index in list(self._holders[pair]):
            before, after = self.words[index], merge_pair(self.words[index], pair, joined)
            self._count(index, -1)
            self.words[index] = after
            self._count(index, +1)
            changed.update(pairwise(before), pairwise(after))
        if self._score:  # it may depend on the counts of the symbols too
            changed.update(*(self._pairs_with[symbol] for symbol in (*pair, joined)))
        self._rank(changed)

    def _count(self, index: int, sign: int) -> None:
        word, frequency = self.words[index], sign * self.frequencies[index]
        for symbol in word:
            self.symbols[symbol] += frequency
        for pair in pairwise(word):
            self.pairs[pair] += frequency
            if sign < 0:
                self._holders[pair].discard(index)
            else:
                self._holders[pair].add(index)

    def _rank(self, pairs: Iterable[Pair]) -> None:
        for pair in pairs:
            if (score := self.score(pair)) > 0:
                heapq.heappush(self._heap, (-score, pair))
                for symbol in pair:
                    self._pairs_with[symbol].add(pair)

    def _first_place(self, pair: Pair) -> tuple[int, int]:
        index = min(self._holders[pair])
        return index, list(pairwise(self.words[index])).index(pair)
