"""Tokens, vocabularies and padding. No Keras."""

from utils.text.features import CASES, WordFeatures, letter_case, spelling
from utils.text.padding import pad
from utils.text.pairs import TokensAndPairs
from utils.text.parallel import (
    CHARACTERS,
    END_ID,
    ENGLISH,
    FRENCH,
    KOREAN,
    START_ID,
    ParallelText,
    Tokenizer,
)
from utils.text.tokens import (
    cased_words,
    corpus_morphemes,
    corpus_words,
    lowered,
    mask_digits,
    mecab,
    morphemes,
    normalize,
    words,
)
from utils.text.vocabulary import PAD_ID, UNKNOWN_ID, Vocabulary

__all__ = [
    "CASES",
    "CHARACTERS",
    "END_ID",
    "ENGLISH",
    "FRENCH",
    "KOREAN",
    "PAD_ID",
    "START_ID",
    "UNKNOWN_ID",
    "ParallelText",
    "Tokenizer",
    "TokensAndPairs",
    "Vocabulary",
    "WordFeatures",
    "cased_words",
    "corpus_morphemes",
    "corpus_words",
    "letter_case",
    "lowered",
    "mask_digits",
    "mecab",
    "morphemes",
    "normalize",
    "pad",
    "spelling",
    "words",
]
