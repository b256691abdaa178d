"""Tokens to integers and back."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Self

import numpy as np

from utils.errors import CourseError
from utils.files import replacing

PAD, UNKNOWN = "<pad>", "<unk>"
PAD_ID, UNKNOWN_ID = 0, 1


class Vocabulary:
    """Numbers tokens from 2 in the order given; 0 is padding and 1 any unknown token."""

    def __init__(self, tokens: Iterable[str]) -> None:
        self.tokens = list(dict.fromkeys([PAD, UNKNOWN, *tokens]))
        # A text that spells out "<pad>" must not be masked away.
        self._ids = {token: number for number, token in enumerate(self.tokens) if token != PAD}

    @classmethod
    def build(
        cls, documents: Iterable[Sequence[str]], min_count: int = 1, max_size: int | None = None
    ) -> Self:
        """Rank by frequency, ties in order of first appearance. `max_size` counts ids 0 and 1."""
        if max_size is not None and max_size < 2:
            raise CourseError("max_size는 <pad>와 <unk>를 포함한 크기입니다. 2 이상으로 정하세요.")
        counts = Counter(chain.from_iterable(map(_require_tokens, documents)))
        ranked = [token for token, count in counts.most_common() if count >= min_count]
        return cls(ranked if max_size is None else ranked[: max_size - 2])

    def __len__(self) -> int:
        return len(self.tokens)

    def __contains__(self, token: str) -> bool:
        return token in self._ids

    def encode(self, tokens: Sequence[str]) -> list[int]:
        return list(map(self._ids.get, _require_tokens(tokens), repeat(UNKNOWN_ID)))

    def encode_all(self, documents: Iterable[Sequence[str]]) -> list[np.ndarray]:
        return [np.array(self.encode(tokens), dtype=np.int32) for tokens in documents]

    def decode(self, ids: Iterable[int]) -> list[str]:
        return [self.tokens[number] for number in ids]

    def save(self, path: str | Path) -> None:
        with replacing(Path(path)) as scratch:
            scratch.write_text(json.dumps(self.tokens, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls(json.loads(Path(path).read_text(encoding="utf-8")))


def _require_tokens(tokens: Sequence[str]) -> Sequence[str]:
    # A string is a sequence too, and would silently be read letter by letter.
    if isinstance(tokens, str):
        raise CourseError(
            "문자열이 아니라 토큰의 리스트가 필요합니다. "
            "먼저 text.morphemes()나 text.words()로 토큰화하세요."
        )
    return tokens
