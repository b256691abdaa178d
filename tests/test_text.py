"""Tokens, vocabularies, padding and the features of words."""

import os
import subprocess
import sys
import unicodedata
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from utils import settings, text
from utils.cache import cached
from utils.errors import CourseError

documents = st.lists(st.lists(st.sampled_from([*"abcde", "<pad>", "영화"]), max_size=6), min_size=1)
CLEAN = "영화가 정말 좋다"


@pytest.mark.parametrize(
    "typed",
    [
        unicodedata.normalize("NFD", CLEAN),
        *(CLEAN.replace(" ", space) for space in "\x00\xa0\u3000\u2028\t\n"),
        f"\ufeff {CLEAN}\u200b ",
    ],
)
def test_morphemes_do_not_depend_on_how_the_text_was_typed(typed):
    assert text.morphemes(typed) == ["영화", "가", "정말", "좋", "다"]


@given(st.text(st.characters() | st.sampled_from("영화ㅋ ,\t")))
def test_morphemes_lose_no_character(typed):
    assert "".join(text.morphemes(typed)) == text.normalize(typed).replace(" ", "")


@given(st.text("영화가재밌었어요ㅋㅠ!.,0a 😀", max_size=30))
def test_morphemes_are_those_of_konlpy(typed):
    assert text.morphemes(typed) == text.mecab().morphs(text.normalize(typed))


def test_morphemes_load_no_java():
    import jpype

    assert text.morphemes("ㅋㅋ") == ["ㅋㅋ"] and not jpype.isJVMStarted()


def test_english_words():
    assert text.words("It\u2019s GREAT.<br /><br />10/10") == [
        "it's",
        "great",
        ".",
        "10",
        "/",
        "10",
    ]
    assert text.cased_words("Mr. O'Neil's U.S. firm doesn't pay $3,000.50.") == [
        *("Mr.", "O'Neil", "'s", "U.S.", "firm", "does", "n't", "pay", "$", "3,000.50", ".")
    ]


@given(st.text())
def test_cased_words_lose_no_character(typed):
    expected = text.normalize(typed).replace("\u2019", "'").replace(" ", "")
    assert "".join(text.cased_words(typed)) == expected


def test_a_tokenised_corpus_is_cached_by_its_content(monkeypatch, tmp_path):
    monkeypatch.setenv("DLNLP_CACHE", str(tmp_path))
    first = text.corpus_morphemes([CLEAN, ""])
    assert text.corpus_morphemes(["최고"]) == [["최고"]]
    monkeypatch.setattr("utils.text.tokens.mecab", None)
    assert text.corpus_morphemes([CLEAN, ""]) == first == [["영화", "가", "정말", "좋", "다"], []]


def test_a_long_corpus_shared_among_processes_keeps_its_tokens_and_order(monkeypatch):
    monkeypatch.setattr("utils.text.tokens.PARALLEL_CHARACTERS", 0)
    monkeypatch.setattr("utils.text.tokens.TEXTS_PER_TASK", 3)
    texts = ["", *(f"영화를 {n}번\u3000봤다!" for n in range(20)), " "]
    assert text.corpus_morphemes(texts) == list(map(text.morphemes, texts))


def test_a_cut_cache_file_is_computed_again_even_by_several_at_once(monkeypatch, tmp_path):
    monkeypatch.setenv("DLNLP_CACHE", str(tmp_path))

    def numbers(_=None):
        return cached(lambda: list(range(10_000)), "key")

    numbers()
    (stored,) = settings.cache_folder().rglob("*.pickle")
    stored.write_bytes(stored.read_bytes()[:100])
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(numbers, range(8))) == [list(range(10_000))] * 8


@given(documents, st.integers(1, 3))
def test_ids_are_ranked_by_frequency_and_never_padding(documents, min_count):
    vocabulary = text.Vocabulary.build(documents, min_count)
    counts = Counter(token for document in documents for token in document)
    ranked = [counts[token] for token in vocabulary.tokens[2:]]
    assert ranked == sorted(ranked, reverse=True)
    for document in documents:
        kept = [t if counts[t] >= min_count and t != "<pad>" else "<unk>" for t in document]
        assert vocabulary.decode(vocabulary.encode(document)) == kept


def test_an_untokenised_sentence_is_refused():
    with pytest.raises(CourseError, match="토큰화"):
        text.Vocabulary.build([CLEAN])


def test_a_saved_vocabulary_loads_under_another_locale(tmp_path):
    text.Vocabulary(["최고", "영화"]).save(tmp_path / "words.json")
    code = (
        "from utils.text import Vocabulary;"
        f"print(Vocabulary.load('words.json').encode([{ascii('영화')}]))"
    )
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | ascii_locale
    )
    assert printed.strip() == b"[3]"


@given(st.lists(st.lists(st.integers(1, 9), max_size=5), min_size=1))
def test_padding_keeps_every_id_and_adds_only_zeros(sequences):
    padded = text.pad(sequences)
    assert padded.shape == (len(sequences), max(1, *map(len, sequences)))
    assert [np.trim_zeros(row, "b").tolist() for row in padded] == sequences


@given(documents, documents)
def test_equal_pairs_and_only_those_share_an_id(train, new):
    features = text.TokensAndPairs(train, min_pair_count=2)

    def pairs_of(ids):
        return list(pairwise([text.PAD_ID, *ids]))

    counts = Counter(pair for ids in features.encode(train)["token"] for pair in pairs_of(ids))
    encoded, ids_of = features.encode([*train, *new]), {}
    for tokens, pair_ids in zip(encoded["token"], encoded["pair"], strict=True):
        for pair, number in zip(pairs_of(tokens), pair_ids, strict=True):
            assert (number == text.UNKNOWN_ID) == (counts[pair] < 2)
            assert ids_of.setdefault(pair, number) == number
    known = sorted(number for number in ids_of.values() if number != text.UNKNOWN_ID)
    assert known == list(range(2, len(features.pairs)))


def test_word_features_keep_the_case_that_the_word_id_drops():
    features = text.WordFeatures([["The", "the", "1996", "2018"]], text.Vocabulary(["seoul"]))
    words = ["THE", "the", "Seoul", "2027", "iPhone", "!", "x" * 500]
    encoded = features.encode([words], ["word", "case", "glove", "characters"])
    assert encoded["word"][0].tolist() == [2, 2, 1, 3, 1, 1, 1]
    assert encoded["glove"][0].tolist() == [1, 1, 2, 1, 1, 1, 1]
    assert len(set(encoded["case"][0])) == 6 and text.UNKNOWN_ID not in encoded["case"][0]
    assert encoded["characters"][0].shape == (7, 20)
    assert features.unseen([["THE", "Seoul"]]) == [[False, True]]
