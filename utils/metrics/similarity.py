"""How alike two vectors are, and how alike two rankings."""

import numpy as np
from numpy.typing import ArrayLike

from utils.errors import CourseError
from utils.metrics.estimates import Estimate, resampled


def cosine(first: ArrayLike, second: ArrayLike) -> np.ndarray:
    """The cosine similarity along the last axis; the other axes broadcast. 0 for a zero vector."""
    first, second = np.asarray(first), np.asarray(second)
    lengths = np.linalg.norm(first, axis=-1) * np.linalg.norm(second, axis=-1)
    return (first * second).sum(axis=-1) / np.where(lengths > 0, lengths, 1)


def cosine_table(vectors: ArrayLike) -> np.ndarray:
    """The cosine similarity of every row with every row."""
    return cosine(np.asarray(vectors)[:, None], vectors)


def spearman(true: ArrayLike, predicted: ArrayLike) -> Estimate:
    """The correlation of the ranks, with its interval. 0 if one side is constant."""
    from scipy.stats import rankdata

    true, predicted = np.asarray(true), np.asarray(predicted)
    if true.shape != predicted.shape or true.ndim != 1 or len(true) < 2:
        raise CourseError(
            f"정답 {true.shape}과 예측 {predicted.shape}은 길이가 같은 1차원 배열이어야 합니다."
        )

    def correlation(rows: np.ndarray) -> float:
        centred = (rankdata(side[rows]) - (len(rows) + 1) / 2 for side in (true, predicted))
        return float(cosine(*centred))

    return resampled("spearman", len(true), correlation)
