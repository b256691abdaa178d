"""Sequences of different lengths to one array."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike


def pad(sequences: Sequence[ArrayLike]) -> np.ndarray:
    """Stack the sequences, filling the end of every axis with zeros up to the longest."""
    arrays = [np.asarray(sequence) for sequence in sequences]
    # At least one step, so that a batch of empty texts can still go through a model.
    shape = np.max([array.shape for array in arrays], axis=0, initial=1)
    is_real_valued = any(array.size and array.dtype.kind == "f" for array in arrays)
    padded = np.zeros((len(arrays), *shape), np.float32 if is_real_valued else np.int32)
    for row, array in zip(padded, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return padded
