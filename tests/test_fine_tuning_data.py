"""What surrounds fine-tuning: its corpora, labels moved to tokens and back, and the measures."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from utils import checkpoints, corpora, metrics, pretrained, settings
from utils.errors import CourseError
from utils.matching_baselines import nearest_noun

TOKENIZER = pretrained.Tokenizer(checkpoints.locate(settings.SAMPLES / "models/bert", "bert"), 512)


@pytest.mark.parametrize(
    ("load", "group"), [(corpora.load_klue_ner, "text"), (corpora.load_korquad, "article")]
)
def test_no_sentence_or_article_is_in_two_parts(load, group):
    corpus = load()
    parts = [set(rows[group]) for rows in (corpus.train, corpus.validation, corpus.test)]
    assert not any(a & b for a, b in combinations(parts, 2))


def test_kornli_keeps_rows_that_open_with_a_quote_and_premises_together():
    corpus = corpora.load_kornli()
    assert len(corpus.train) + len(corpus.validation) == 390 and len(corpus.test) == 120
    assert corpus.test["first"].str.startswith('"').sum() == 3
    assert not set(corpus.train["first"]) & set(corpus.validation["first"])


def test_klue_keeps_spaces_and_hash_marks_as_tokens():
    rows = corpora.load_klue_ner().train
    assert rows["text"].str.endswith("좋았다 #추천").any()
    assert rows["text"].str.len().tolist() == rows["tags"].map(len).tolist()


def test_full_adds_the_training_file_and_keeps_the_test(own_data, monkeypatch):
    own_data(
        "klue/klue-ner-v1.1_dev.tsv", (settings.SAMPLES / "klue/klue-ner-v1.1_dev.tsv").read_bytes()
    )
    laptop = corpora.load_klue_ner()
    own_data("klue/klue-ner-v1.1_train.tsv", "## 1\t<밤:TI>\r\n밤\tB-TI\r\n\r\n")
    monkeypatch.setenv("DLNLP_SIZE", "full")
    full = corpora.load_klue_ner()
    assert full.train["text"].tolist() == ["밤", *laptop.train["text"]]
    assert full.test.equals(laptop.test)


def test_tags_survive_the_trip_through_subwords():
    rows = corpora.load_klue_ner().test
    for text, tags in zip(rows["text"], rows["tags"], strict=True):
        ranges = pretrained.character_ranges(text, TOKENIZER.encode(text))
        moved = pretrained.subword_tags(ranges, tags)
        assert moved[0] is moved[-1] is None
        edges = {edge for covered in ranges for edge in (covered.start, covered.stop)}
        if all({span.start, span.end} <= edges for span in metrics.spans_from_tags(tags)):
            assert pretrained.character_tags(ranges, moved, len(text)) == tags


def test_an_entity_spans_its_spaces_and_tokens_may_share_a_character():
    ranges = [range(0), range(0, 1), range(0), range(2, 3), range(2, 3)]
    tags = pretrained.character_tags(ranges, ["B-PS", "B-DT", "O", "I-DT", "B-QT"], 3)
    assert tags == ["B-DT", "I-DT", "I-DT"]


@pytest.mark.parametrize("size", [128, 40])
def test_perfect_scores_give_back_the_answer_from_any_window(size):
    rows = corpora.load_korquad().test
    windows = pretrained.Windows(TOKENIZER, rows, size, overlap=8)
    assert (len(windows) > len(rows)) == (size == 40)
    scores = []
    for (_, window), (first, last) in zip(windows.windows, windows.labels(), strict=True):
        assert len(window) <= size and window.type_ids[window.sequence_ids.index(1)] == 1
        scores.append(np.eye(len(window))[:, [first, last]])
    for answer, true in zip(windows.answers(scores), rows["answer"], strict=True):
        assert true in answer.text and len(answer.text) <= len(true) + 3


def test_an_empty_passage_has_no_answer_and_a_long_question_is_refused():
    windows = pretrained.Windows(
        TOKENIZER, pd.DataFrame({"question": ["책"], "passage": [""]}), 9, 2
    )
    assert windows.answers([np.ones((4, 2))])[0].text == ""
    with pytest.raises(CourseError, match="질문이 너무 깁니다"):
        TOKENIZER.windows("책 " * 200, "책", 128, 32)


def test_a_short_passage_is_one_sentence_that_holds_the_answer():
    for row in corpora.answer_sentences(corpora.load_korquad()).train.itertuples():
        assert row.passage.startswith(row.answer, row.start) and row.passage.count(".") == 1


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=1, max_size=24))
def test_the_best_span_equals_brute_force(scores):
    starts, ends = np.array(scores).T
    spans = [(i, j) for i, j in product(range(len(scores)), repeat=2) if 0 <= j - i < 16]
    assert pretrained.best_span(starts, ends) == max(spans, key=lambda s: starts[s[0]] + ends[s[1]])


@pytest.mark.parametrize(
    ("true", "guess", "exact", "f1"),
    [
        ("《토지》", "토지", 1, 1),
        ("세종", "세종이", 0, 0.8),
        ("서울 시", "서울시", 0, 1),
        ("a", "", 0, 0),
    ],
)
def test_answers_are_scored_by_their_characters(true, guess, exact, f1):
    found = metrics.answer_scores([true], [guess])
    assert [each.value for each in found] == pytest.approx([100 * exact, 100 * f1])


def test_spearman_equals_scipy_with_ties():
    true, noise = np.random.default_rng(0).integers(6, size=(2, 80))
    found = metrics.spearman(true, true + noise)
    assert found.value == pytest.approx(100 * spearmanr(true, true + noise).statistic)
    assert found.low < found.value < found.high and metrics.spearman(true, true * 0).value == 0


def test_the_overlap_baseline_takes_the_new_noun_beside_the_question_words():
    passage = "날씨가 맑았던 그날, 한참 뒤에야 비로소 도서관은 1998년에 문을 열었다."
    assert nearest_noun("도서관이 문을 연 때는?", passage) == "1998년"
