"""Entity spans and scores against seqeval, on well-formed and malformed tags."""

import subprocess
import sys
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seqeval.metrics import classification_report, f1_score, precision_score, recall_score
from seqeval.metrics.sequence_labeling import get_entities

from utils.errors import CourseError
from utils.metrics import (
    Estimate,
    entity_f1,
    entity_scores,
    entity_scores_by_type,
    illegal_transitions,
    spans_from_tags,
    tags_from_spans,
)

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
tag = st.sampled_from(["O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-WORK-ART", "I-WORK-ART"])
corpora = st.lists(st.lists(st.tuples(tag, tag), max_size=7), min_size=1, max_size=5)


@seeded
@given(corpora)
def test_scores_equal_seqeval(corpus: list[list[tuple[str, str]]]) -> None:
    true, predicted = ([[pair[side] for pair in row] for row in corpus] for side in (0, 1))
    scores = entity_scores(true, predicted)
    expected = [
        f(true, predicted, zero_division=0) for f in (precision_score, recall_score, f1_score)
    ]
    assert [scores.precision, scores.recall, scores.f1] == pytest.approx(expected)

    by_type = entity_scores_by_type(true, predicted)
    if scores.true:
        report = classification_report(true, predicted, output_dict=True, zero_division=0)
        assert list(by_type) == [name for name in report if not name.endswith(" avg")]
        for kind, ours in by_type.items():
            theirs = [report[kind][key] for key in ("precision", "recall", "f1-score", "support")]
            assert [ours.precision, ours.recall, ours.f1, ours.true] == pytest.approx(theirs)


@seeded
@given(st.lists(tag, max_size=10))
def test_spans_equal_seqeval_and_come_back_as_legal_tags(tags: list[str]) -> None:
    spans = spans_from_tags(tags)
    assert spans == [(start, last + 1, kind) for kind, start, last in get_entities(tags)]

    mended = tags_from_spans(spans, len(tags))
    assert spans_from_tags(mended) == spans
    assert illegal_transitions([mended]) == 0
    assert illegal_transitions([tags]) == sum(a != b for a, b in zip(tags, mended, strict=True))


def test_the_three_illegal_transitions() -> None:
    assert illegal_transitions([["I-PER"], ["O", "I-PER"], ["B-LOC", "I-PER", "I-PER"]]) == 3


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("tags", [[], [[]], [["O", "O"]]])
def test_no_entities_score_zero(tags: list[list[str]]) -> None:
    scores = entity_scores(tags, tags)
    assert (scores.precision, scores.recall, scores.f1) == (0, 0, 0)
    assert entity_scores_by_type(tags, tags) == {}


def test_an_interval_needs_sentences_but_no_entities() -> None:
    assert entity_f1([[], ["O"]], [[], ["O"]]) == Estimate("f1", 0, 0, 0)
    with pytest.raises(CourseError, match="문장이 없습니다"):
        entity_f1([], [])


@pytest.mark.parametrize(
    ("true", "predicted", "message"),
    [
        ([["O"]], [["O"], ["O"]], "문장 수"),
        ([["O"], ["O"]], [["O"], ["O", "O"]], "2번째 문장"),
        (["O", "O"], ["O", "O"], "문자열"),
        ([["O"]], [["PER"]], "BIO"),
        ([["O"]], [["B-"]], "BIO"),
        ([["O"]], [[0]], "BIO"),
    ],
)
def test_bad_tags_are_explained(true: Any, predicted: Any, message: str) -> None:
    with pytest.raises(CourseError, match=message):
        entity_scores(true, predicted)


@pytest.mark.parametrize("span", [(1, 1, "X"), (-1, 1, "X"), (2, 4, "X"), (1, 3, "X")])
def test_impossible_spans_are_explained(span: tuple[int, int, str]) -> None:
    with pytest.raises(CourseError, match="구간"):
        tags_from_spans([(0, 2, "PER"), span], 3)


def test_interval_is_seeded_and_matches_the_binomial() -> None:
    # With one entity a sentence on both sides, F1 is a share: 0.8 ± 1.96 * 0.02.
    true, predicted = [["B-PER"]] * 400, [["B-PER"]] * 320 + [["B-LOC"]] * 80
    estimate = entity_f1(true, predicted)
    assert (estimate.low, estimate.value, estimate.high) == pytest.approx((76.1, 80, 83.9), abs=0.6)
    assert estimate == entity_f1(true, predicted)


def test_needs_no_keras() -> None:
    code = "import sys, utils.metrics, utils.arithmetic; sys.exit('keras' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
