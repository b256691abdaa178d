"""The unigram language model tokenizer."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import inf, log
from typing import Self

from utils.subwords.words import marked_words

LONGEST_PIECE = 10
SEEDS_PER_PIECE = 4
FEWEST_SEEDS = 100  # or the substrings of the one commonest word would be all there is
UNKNOWN_PROBABILITY = 1e-20
# These two keep a word's probability above the smallest float, so EM needs no logarithms.
LONGEST_WORD = 24
SMALLEST_COUNT = 0.01


def _spans(word: str) -> Iterator[tuple[int, int, str]]:
    """Every substring that could be a piece, in order of its start."""
    for start in range(len(word)):
        for end in range(start + 1, min(len(word), start + LONGEST_PIECE) + 1):
            yield start, end, word[start:end]


class Unigram:
    """A probability for each piece. A segmentation's probability is their product."""

    def __init__(self, counts: Mapping[str, float]) -> None:
        total = sum(counts.values())
        self.pieces = {piece: count / total for piece, count in counts.items()}

    def best(self, word: str, without: str = "") -> tuple[float, list[str]]:
        """Viterbi: the log probability and the pieces of the likeliest segmentation."""
        scores, starts = [0.0] + [-inf] * len(word), [0] * (len(word) + 1)
        for start, end, piece in _spans(word):
            if piece != without and (piece in self.pieces or len(piece) == 1):
                score = scores[start] + log(self.pieces.get(piece, UNKNOWN_PROBABILITY))
                if score > scores[end]:
                    scores[end], starts[end] = score, start
        pieces, end = [], len(word)
        while end:
            pieces.append(word[starts[end] : end])
            end = starts[end]
        return scores[-1], pieces[::-1]

    def expected_counts(self, word_counts: Mapping[str, int]) -> dict[str, float]:
        """EM's E step: how often each piece is used, over all segmentations by their weight."""
        expected = dict.fromkeys(self.pieces, 0.0)
        for word, count in word_counts.items():
            spans = [span for span in _spans(word) if span[2] in self.pieces]
            # The probability of the text before, and after, each place in the word.
            before, after = [1.0] + [0.0] * len(word), [0.0] * len(word) + [1.0]
            for start, end, piece in spans:
                before[end] += before[start] * self.pieces[piece]
            for start, end, piece in reversed(spans):
                onward = self.pieces[piece] * after[end]
                after[start] += onward
                expected[piece] += count * before[start] * onward / before[-1]
        return {piece: max(count, SMALLEST_COUNT) for piece, count in expected.items()}

    def loss(self, piece: str) -> float:
        """About how much log likelihood a token loses if the piece has to be spelt by others."""
        return self.pieces[piece] * (log(self.pieces[piece]) - self.best(piece, without=piece)[0])

    @classmethod
    def train(cls, word_counts: Mapping[str, int], piece_count: int, prune: float = 0.2) -> Self:
        """Learn `piece_count` pieces besides the single characters, which are always kept."""
        word_counts = _shortened(word_counts)
        model = cls(_seeds(word_counts, max(FEWEST_SEEDS, SEEDS_PER_PIECE * piece_count)))
        while True:
            for _ in range(2):
                model = cls(model.expected_counts(word_counts))  # the M step only normalises
            long_pieces = sorted((p for p in model.pieces if len(p) > 1), key=model.loss)
            if (surplus := len(long_pieces) - piece_count) <= 0:
                return model
            cheapest = set(long_pieces[: min(surplus, max(1, int(prune * len(long_pieces))))])
            model = cls({p: value for p, value in model.pieces.items() if p not in cheapest})

    def split(self, word: str) -> list[str]:
        return self.best(word)[1]

    def tokenize(self, sentence: str) -> list[str]:
        return [piece for word in marked_words(sentence) for piece in self.split(word)]


def _shortened(word_counts: Mapping[str, int]) -> Counter[str]:
    chunks = Counter[str]()
    for word, count in word_counts.items():
        for start in range(0, len(word), LONGEST_WORD):
            chunks[word[start : start + LONGEST_WORD]] += count
    return chunks


def _seeds(word_counts: Mapping[str, int], size: int) -> dict[str, int]:
    """All characters, and the commonest longer substrings, with their counts."""
    characters, longer = Counter[str](), Counter[str]()
    for word, count in word_counts.items():
        for _, _, piece in _spans(word):
            (characters if len(piece) == 1 else longer)[piece] += count
    return {**characters, **dict(longer.most_common(size))}
