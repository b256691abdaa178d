"""WordPiece."""

from collections.abc import Iterable, Mapping
from typing import Self

from utils.subwords.merging import Pair, PairCounts
from utils.subwords.words import marked_words

UNKNOWN = "[UNK]"


def likelihood_score(counts: PairCounts, pair: Pair) -> float:
    first, second = pair
    return counts.pairs[pair] / (counts.symbols[first] * counts.symbols[second])


class WordPiece:
    """Only a vocabulary, in which ## marks a piece that goes on inside a word."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self.pieces = dict.fromkeys(pieces)
        self.longest = max(map(len, self.pieces), default=0)

    @classmethod
    def train(cls, word_counts: Mapping[str, int], merge_count: int, min_count: int = 1) -> Self:
        def spell(word: str) -> list[str]:
            return [word[0], *(f"##{character}" for character in word[1:])]

        def score(counts: PairCounts, pair: Pair) -> float:
            return likelihood_score(counts, pair) if counts.pairs[pair] >= min_count else 0

        counts, learned = PairCounts(word_counts, spell, score), list[str]()
        alphabet = list(counts.symbols)
        while len(learned) < merge_count and (pair := counts.best()):
            learned.append(pair[0] + pair[1].removeprefix("##"))
            counts.merge(pair, learned[-1])
        return cls([*alphabet, *learned])

    def split(self, word: str) -> list[str]:
        """Take the longest piece that fits, again and again. One dead end loses the whole word."""
        pieces, start = list[str](), 0
        while start < len(word):
            prefix = "##" if start else ""
            ends = range(min(len(word), start + self.longest), start, -1)
            end = next((end for end in ends if prefix + word[start:end] in self.pieces), None)
            if end is None:
                return [UNKNOWN]
            pieces.append(prefix + word[start:end])
            start = end
        return pieces

    def tokenize(self, sentence: str) -> list[str]:
        return [piece for word in marked_words(sentence, marker="") for piece in self.split(word)]
