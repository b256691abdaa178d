"""Ids for tokens and for adjacent pairs of them."""

from collections.abc import Sequence

import numpy as np

from utils.text.vocabulary import PAD_ID, UNKNOWN_ID, Vocabulary

Documents = Sequence[Sequence[str]]


class TokensAndPairs:
    """Documents to two inputs of equal length: `token`, and the `pair` that each token ends."""

    def __init__(
        self, documents: Documents, max_size: int | None = None, min_pair_count: int = 3
    ) -> None:
        self.tokens = Vocabulary.build(documents, min_count=2, max_size=max_size)
        codes = np.concatenate([self._codes(ids) for ids in self.tokens.encode_all(documents)])
        distinct, counts = np.unique(codes, return_counts=True)
        # Sorted codes, after two that no pair has, in the places of padding and <unk>.
        self.pairs = np.concatenate([[-2, -1], distinct[counts >= min_pair_count]])

    def encode(self, documents: Documents) -> dict[str, list[np.ndarray]]:
        tokens = self.tokens.encode_all(documents)
        return {"token": tokens, "pair": [self._pair_ids(ids) for ids in tokens]}

    def _codes(self, ids: np.ndarray) -> np.ndarray:
        """One integer a pair, which is many times quicker than joined strings."""
        before = np.concatenate([[PAD_ID], ids])[:-1]
        return before.astype(np.int64) * len(self.tokens) + ids

    def _pair_ids(self, ids: np.ndarray) -> np.ndarray:
        codes = self._codes(ids)
        places = np.searchsorted(self.pairs, codes, side="right") - 1
        return np.where(self.pairs[places] == codes, places, UNKNOWN_ID).astype(np.int32)
