"""Attention and the Transformer's other parts on paper: one sentence, one row a token."""

import numpy as np
from numpy.typing import ArrayLike


def softmax(scores: ArrayLike) -> np.ndarray:
    """Each row to positive numbers that sum to 1."""
    scores = np.asarray(scores, dtype=float)
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))  # the same, without overflow
    return powers / powers.sum(axis=-1, keepdims=True)


def positional_encoding(length: int, d_model: int) -> np.ndarray:
    """One row a position: sines in the even columns, cosines in the odd ones."""
    position, column = np.arange(length)[:, None], np.arange(d_model)
    angles = position / 10000 ** (2 * (column // 2) / d_model)
    return np.where(column % 2 == 0, np.sin(angles), np.cos(angles))
