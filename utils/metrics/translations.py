"""BLEU, without smoothing. A sentence is a list of tokens."""

from collections import Counter
from collections.abc import Sequence
from math import exp, prod

import numpy as np

from utils.errors import CourseError
from utils.metrics.estimates import Estimate, bootstrap

Tokens = Sequence[str]
ORDERS = (1, 2, 3, 4)


def ngrams(tokens: Tokens, n: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1))


def clipped_precision(candidate: Tokens, references: Sequence[Tokens], n: int) -> tuple[int, int]:
    """The candidate's n-grams that match, each at most as often as in one reference; and all."""
    counts, max_reference_counts = ngrams(candidate, n), Counter[tuple[str, ...]]()
    for reference in references:
        max_reference_counts |= ngrams(reference, n)  # | keeps the larger count, & the smaller
    return (counts & max_reference_counts).total(), counts.total()


def closest_length(candidate: Tokens, references: Sequence[Tokens]) -> int:
    """The reference length nearest to the candidate's; of two, the shorter."""
    return min(map(len, references), key=lambda length: (abs(length - len(candidate)), length))


def brevity_penalty(candidate_length: int, reference_length: int) -> float:
    if candidate_length >= reference_length:
        return 1.0
    return exp(1 - reference_length / candidate_length) if candidate_length else 0.0


def sentence_counts(candidate: Tokens, references: Sequence[Tokens]) -> list[int]:
    """All that BLEU needs of one sentence: c, r, four counts of matches and four of n-grams."""
    matched, total = zip(
        *(clipped_precision(candidate, references, n) for n in ORDERS), strict=True
    )
    return [len(candidate), closest_length(candidate, references), *matched, *total]


def bleu_from_counts(counts: np.ndarray) -> float:
    """BLEU from 0 to 1, given the sum of every sentence's counts."""
    (c, r), matched, total = counts[:2], counts[2:6], counts[6:]
    if not matched.all():
        return 0.0
    return brevity_penalty(c, r) * float(prod(matched / total)) ** (1 / len(ORDERS))


def bleu(candidates: Sequence[Tokens], references: Sequence[Sequence[Tokens]]) -> float:
    """Corpus BLEU-4 out of 100. Each candidate has a list of one or more references."""
    return 100 * bleu_from_counts(_counts(candidates, references).sum(axis=0))


def bleu_estimate(candidates: Sequence[Tokens], references: Sequence[Sequence[Tokens]]) -> Estimate:
    """`bleu` with its 95% interval."""
    return bootstrap("bleu", _counts(candidates, references), bleu_from_counts)


def _counts(candidates: Sequence[Tokens], references: Sequence[Sequence[Tokens]]) -> np.ndarray:
    if len(candidates) != len(references) or not all(map(len, references)):
        raise CourseError(
            f"후보 문장은 {len(candidates)}개, 참조 문장의 묶음은 {len(references)}개입니다. "
            "후보마다 참조 문장을 하나 이상 주세요."
        )
    pairs = list(zip(candidates, references, strict=True))
    # A string would be scored letter by letter, in silence.
    if any(isinstance(each, str) for candidate, group in pairs for each in (candidate, *group)):
        raise CourseError(
            "문장은 토큰의 리스트여야 합니다. 후보는 [['a', 'cat']], "
            "참조는 한 겹 더 감싸 [[['a', 'cat'], ['the', 'cat']]]처럼 적어 주세요."
        )
    return np.array([sentence_counts(*pair) for pair in pairs], dtype=int).reshape(-1, 10)
