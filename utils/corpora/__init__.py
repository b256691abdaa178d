"""The corpora of the course, each already split. No Keras."""

from utils.corpora.classification import (
    load_nsmc,
    load_sms_spam,
    load_snips,
    load_steam,
    read_sms_spam,
)
from utils.corpora.corpus import SPLIT_SEED, Corpus
from utils.corpora.glove import WordVectors, load_glove
from utils.corpora.imdb import load_imdb
from utils.corpora.labelled_text import (
    read_labelled_table,
    read_labelled_text,
    read_unlabelled_table,
)
from utils.corpora.nltk_chunker import prepare_nltk_chunker
from utils.corpora.parallel import load_chatbot, load_english_french, load_english_korean
from utils.corpora.reuters import load_reuters
from utils.corpora.tagging import load_conll, load_treebank
from utils.corpora.understanding import (
    answer_sentences,
    load_klue_ner,
    load_kornli,
    load_korquad,
    load_korsts,
)

__all__ = [
    "SPLIT_SEED",
    "Corpus",
    "WordVectors",
    "answer_sentences",
    "load_chatbot",
    "load_conll",
    "load_english_french",
    "load_english_korean",
    "load_glove",
    "load_imdb",
    "load_klue_ner",
    "load_kornli",
    "load_korquad",
    "load_korsts",
    "load_nsmc",
    "load_reuters",
    "load_sms_spam",
    "load_snips",
    "load_steam",
    "load_treebank",
    "prepare_nltk_chunker",
    "read_labelled_table",
    "read_labelled_text",
    "read_sms_spam",
    "read_unlabelled_table",
]
