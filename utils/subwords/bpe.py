"""Byte pair encoding."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Self

from utils.subwords.merging import Pair, PairCounts, merge_pair
from utils.subwords.words import marked_words

_BYTE = re.compile("<0x([0-9A-F]{2})>")


class BPE:
    """An alphabet, and merges in the order in which they were learned."""

    def __init__(self, alphabet: Iterable[str], merges: Sequence[Pair]) -> None:
        self.alphabet, self.merges = list(alphabet), list(merges)
        self.pieces = dict.fromkeys([*self.alphabet, *map("".join, merges)])
        self.ranks = {pair: rank for rank, pair in enumerate(dict.fromkeys(merges))}

    @classmethod
    def train(cls, word_counts: Mapping[str, int], merge_count: int) -> Self:
        counts, merges = PairCounts(word_counts), list[Pair]()
        alphabet = list(counts.symbols)
        while len(merges) < merge_count and (pair := counts.best()):
            counts.merge(pair, "".join(pair))
            merges.append(pair)
        return cls(alphabet, merges)

    def split(self, word: str) -> list[str]:
        """Start from characters and apply the earliest merge that fits, until none does."""
        symbols = list(word)
        while fitting := [pair for pair in pairwise(symbols) if pair in self.ranks]:
            pair = min(fitting, key=self.ranks.__getitem__)
            symbols = merge_pair(symbols, pair, "".join(pair))
        return symbols

    def tokenize(self, sentence: str) -> list[str]:
        return [piece for word in marked_words(sentence) for piece in self.split(word)]


def byte_fallback(pieces: Iterable[str], known: Container[str]) -> list[str]:
    """Spell each unknown piece as its UTF-8 bytes, of which there are only 256."""
    spelt = []
    for piece in pieces:
        is_safe = piece in known and not _BYTE.fullmatch(piece)
        spelt += [piece] if is_safe else [f"<0x{byte:02X}>" for byte in piece.encode()]
    return spelt


def from_bytes(pieces: Iterable[str]) -> str:
    """Join pieces, reading the byte pieces among them as UTF-8."""
    matches = ((_BYTE.fullmatch(piece), piece) for piece in pieces)
    parts = (bytes.fromhex(match[1]) if match else piece.encode() for match, piece in matches)
    return b"".join(parts).decode(errors="replace")
