"""Subword tokenizers from scratch. No Keras."""

from utils.subwords.bpe import BPE, byte_fallback, from_bytes
from utils.subwords.merging import PairCounts, merge_pair
from utils.subwords.unigram import Unigram
from utils.subwords.wordpiece import WordPiece, likelihood_score
from utils.subwords.words import count_words, join_marked, marked_words

__all__ = [
    "BPE",
    "PairCounts",
    "Unigram",
    "WordPiece",
    "byte_fallback",
    "count_words",
    "from_bytes",
    "join_marked",
    "likelihood_score",
    "marked_words",
    "merge_pair",
]
