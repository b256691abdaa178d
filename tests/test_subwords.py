"""The three trainers against plain, slow versions of themselves and against Hugging Face."""

from collections import Counter
from itertools import pairwise
from math import exp, log, prod

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from utils import subwords, text
from utils.subwords import BPE, Unigram, WordPiece, merge_pair

LECTURE = {"low": 5, "lower": 2, "newest": 6, "widest": 3}
words = st.text("abc", min_size=1, max_size=7)
corpora = st.dictionaries(words, st.integers(1, 6), min_size=1, max_size=8)


def merges_by_recounting(word_counts, spell, score, join):
    splits, merges = {word: spell(word) for word in word_counts}, []
    while len(merges) < 12:
        pairs, symbols = Counter(), Counter()
        for word, count in word_counts.items():
            pairs.update(list(pairwise(splits[word])) * count)
            symbols.update(splits[word] * count)
        if not pairs:
            break
        scores = {pair: score(n, symbols[pair[0]], symbols[pair[1]]) for pair, n in pairs.items()}
        merges.append(max(scores, key=scores.get))
        splits = {w: merge_pair(s, merges[-1], join(*merges[-1])) for w, s in splits.items()}
    return merges


def segmentations(word, pieces):
    if not word:
        return [[]]
    heads = [word[:end] for end in range(1, len(word) + 1) if word[:end] in pieces]
    return [[head, *rest] for head in heads for rest in segmentations(word[len(head) :], pieces)]


def test_the_lectures_ten_merges_and_its_new_words():
    bpe = BPE.train(LECTURE, 10)
    assert " ".join(bpe.pieces) == "l o w e r n s t i d es est lo low ne new newest wi wid widest"
    assert [" ".join(bpe.split(word)) for word in ("lower", "lowest", "lowing", "highing")] == [
        *("low e r", "low est", "low i n g", "h i g h i n g")
    ]


@given(corpora)
def test_bpe_updates_equal_recounting(word_counts):
    expected = merges_by_recounting(word_counts, list, lambda n, a, b: n, str.__add__)
    assert BPE.train(word_counts, 12).merges == expected


@given(corpora)
def test_wordpiece_updates_equal_recounting(word_counts):
    def spell(word):
        return [word[0], *(f"##{letter}" for letter in word[1:])]

    def join(first, second):
        return first + second[2:]

    merges = merges_by_recounting(word_counts, spell, lambda n, a, b: n / (a * b), join)
    alphabet = [symbol for word in word_counts for symbol in spell(word)]
    expected = dict.fromkeys([*alphabet, *(join(*pair) for pair in merges)])
    assert list(WordPiece.train(word_counts, 12).pieces) == list(expected)


@given(corpora, words)
def test_splitting_equals_hugging_face(word_counts, word):
    bpe, wordpiece = BPE.train(word_counts, 6), WordPiece.train(word_counts, 6)
    ids = {piece: n for n, piece in enumerate({*"abc", "[UNK]", *bpe.pieces})}
    theirs = tokenizers.models.BPE(ids, bpe.merges)
    assert bpe.split(word) == [token.value for token in theirs.tokenize(word)]
    ids = {piece: n for n, piece in enumerate(["[UNK]", *wordpiece.pieces])}
    theirs = tokenizers.models.WordPiece(ids, unk_token="[UNK]")
    assert wordpiece.split(word) == [token.value for token in theirs.tokenize(word)]


@given(corpora, words)
def test_viterbi_and_the_e_step_equal_brute_force(counts, word):
    model = Unigram({**counts, "a": 1, "b": 2, "c": 3})
    ways = [(way, prod(map(model.pieces.get, way))) for way in segmentations(word, model.pieces)]
    total, (score, best) = sum(p for _, p in ways), model.best(word)
    assert exp(score) == pytest.approx(max(p for _, p in ways)) and "".join(best) == word
    for piece, count in model.expected_counts({word: 3}).items():
        expected = 3 * sum(way.count(piece) * p for way, p in ways) / total
        assert count == pytest.approx(max(expected, 0.01))


def test_em_raises_the_likelihood():
    def log_likelihood(model):
        sums = {
            word: sum(prod(map(model.pieces.get, way)) for way in segmentations(word, model.pieces))
            for word in LECTURE
        }
        return sum(count * log(sums[word]) for word, count in LECTURE.items())

    start = Unigram(dict.fromkeys([*"lowernstid", "low", "est", "we", "new"], 1))
    assert log_likelihood(Unigram(start.expected_counts(LECTURE))) > log_likelihood(start) + 10


def test_pruning_keeps_the_characters_and_the_useful_pieces_even_with_a_huge_word():
    rare_characters = "".join(map(chr, range(0xAC00, 0xAC00 + 300)))
    model = Unigram.train({"apple": 900, "mango": 800, "apples": 50, rare_characters: 1}, 2)
    assert {piece for piece in model.pieces if len(piece) > 1} == {"apple", "mango"}
    assert set(rare_characters + "apples") <= set(model.pieces)


@given(st.text(st.characters(exclude_characters="▁", exclude_categories=["Cs"]), max_size=30))
def test_any_text_comes_back(sentence):
    counts = subwords.count_words(["low lower 영화 영화가"])
    bpe, clean = BPE.train(counts, 8), text.normalize(sentence)
    assert subwords.join_marked(Unigram.train(counts, 3).tokenize(sentence)) == clean
    spelt = subwords.byte_fallback(bpe.tokenize(sentence), bpe.pieces)
    assert subwords.join_marked([subwords.from_bytes(spelt)]) == clean
    assert all(piece in bpe.pieces or piece.startswith("<0x") for piece in spelt)


@pytest.mark.parametrize("kind", [BPE, WordPiece, Unigram])
def test_training_ends_when_there_is_nothing_left_to_learn(kind):
    assert kind.train({"ab": 3}, 1000).split("ab") == ["ab"]
    assert not kind.train({}, 10).pieces
