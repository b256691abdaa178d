"""Tokens, vocabularies and padding. No Keras."""

from utils.text.padding import pad
from utils.text.tokens import (
    corpus_morphemes,
    corpus_words,
    mask_digits,
    mecab,
    morphemes,
    normalize,
    words,
)
from utils.text.vocabulary import PAD_ID, UNKNOWN_ID, Vocabulary

__all__ = [
    "PAD_ID",
    "UNKNOWN_ID",
    "Vocabulary",
    "corpus_morphemes",
    "corpus_words",
    "mask_digits",
    "mecab",
    "morphemes",
    "normalize",
    "pad",
    "words",
]
