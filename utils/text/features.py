"""What a tagger is told about each word."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from utils.text.padding import pad
from utils.text.tokens import mask_digits
from utils.text.vocabulary import Vocabulary

CASES = Vocabulary(["소문자", "첫 글자 대문자", "모두 대문자", "대소문자 섞임", "숫자", "기호"])
MAX_SPELLING = 20


def letter_case(word: str) -> str:
    """The one of `CASES` that describes a word."""
    if not any(letter.isalpha() for letter in word):
        return "숫자" if any(letter.isdigit() for letter in word) else "기호"
    if word == word.lower():
        return "소문자"
    if word.istitle():
        return "첫 글자 대문자"
    return "모두 대문자" if word.isupper() else "대소문자 섞임"


def plain_form(word: str) -> str:
    """Lower case with digits as 0, so that `The` and `the`, or 1996 and 2018, share an id."""
    return mask_digits(word.lower())


def spelling(word: str) -> list[str]:
    """The characters of a word. A very long one keeps both ends, which say the most."""
    half = MAX_SPELLING // 2
    return list(word if len(word) <= MAX_SPELLING else word[:half] + word[-half:])


class WordFeatures:
    """Sentences to a model's inputs: `word`, `case`, `glove` and `characters`."""

    def __init__(
        self, sentences: Iterable[Sequence[str]], pretrained: Vocabulary | None = None
    ) -> None:
        words = [word for sentence in sentences for word in sentence]
        self.words = Vocabulary.build([list(map(plain_form, words))], min_count=2)
        self._seen = set(map(str.lower, words))
        self.characters = Vocabulary.build(map(spelling, words))
        self.pretrained = pretrained or Vocabulary([])

    def encode(
        self, sentences: Iterable[Sequence[str]], names: Iterable[str]
    ) -> dict[str, list[np.ndarray]]:
        """The inputs with these names, which `model.input` can supply."""
        encoders: dict[str, Callable[[str], Any]] = {
            "word": lambda word: self.words.encode([plain_form(word)])[0],
            "case": lambda word: CASES.encode([letter_case(word)])[0],
            "glove": lambda word: self.pretrained.encode([word.lower()])[0],
            "characters": lambda word: self.characters.encode(spelling(word)),
        }
        sentences, inputs = list(sentences), {}
        for name in names:
            encode_word, stack = cache(encoders[name]), pad if name == "characters" else np.array
            inputs[name] = [stack(list(map(encode_word, words))) for words in sentences]
        return inputs

    def unseen(self, sentences: Iterable[Sequence[str]]) -> list[list[bool]]:
        """For each word, whether training never showed it, in any letter case."""
        return [[word.lower() not in self._seen for word in words] for words in sentences]
