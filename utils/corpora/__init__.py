"""The corpora of the course, each already split. No Keras."""

from utils.corpora.classification import (
    load_imdb,
    load_nsmc,
    load_sms_spam,
    load_snips,
    load_steam,
    read_sms_spam,
)
from utils.corpora.corpus import SPLIT_SEED, Corpus
from utils.corpora.reuters import load_reuters

__all__ = [
    "SPLIT_SEED",
    "Corpus",
    "load_imdb",
    "load_nsmc",
    "load_reuters",
    "load_sms_spam",
    "load_snips",
    "load_steam",
    "read_sms_spam",
]
