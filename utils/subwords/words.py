"""Sentences to the words that a subword tokenizer cuts, and its pieces back to a sentence."""

from collections import Counter
from collections.abc import Iterable

from utils.text import normalize

MARKER = "▁"  # U+2581 stands for the space before a word, so that pieces can be joined again


def marked_words(sentence: str, marker: str = MARKER) -> list[str]:
    return [marker + word for word in normalize(sentence).split()]


def count_words(sentences: Iterable[str], marker: str = MARKER) -> Counter[str]:
    return Counter(word for sentence in sentences for word in marked_words(sentence, marker))


def join_marked(pieces: Iterable[str]) -> str:
    return "".join(pieces).replace(MARKER, " ").strip()
