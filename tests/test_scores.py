"""Accuracy and its interval, the baselines, and recorded scores."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.feature_extraction.text import CountVectorizer

from utils import baselines, corpora, metrics, scores, text
from utils.errors import CourseError

documents = st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=6), min_size=1)


@given(st.integers(0, 300), st.integers(1, 300))
def test_the_interval_is_wilsons(right, wrong):
    estimate = metrics.accuracy([1] * (right + wrong), [1] * right + [0] * wrong)
    expected = binomtest(right, right + wrong).proportion_ci(method="wilson")
    assert (estimate.low, estimate.high) == pytest.approx(100 * np.array(expected), abs=1e-9)


@pytest.mark.parametrize("predicted", [[[0], [1]], [0.2, 0.9], [0], []])
def test_probabilities_and_wrong_shapes_are_not_scored(predicted):
    with pytest.raises(CourseError, match="most_likely"):
        metrics.accuracy([0, 1], predicted)


def test_labels_from_either_kind_of_output():
    assert metrics.most_likely([[0.2], [0.9]]).tolist() == [0, 1]
    assert metrics.most_likely([[0.2, 0.3, 0.5]]).tolist() == [2]


def test_tag_accuracy_counts_words_not_sentences():
    true, predicted = [["NN"], ["DT", "NN", "VB"]], [["JJ"], ["DT", "NN", "VB"]]
    assert metrics.tag_accuracy(true, predicted).value == 75
    with pytest.raises(CourseError, match="2번째 문장"):
        metrics.tag_accuracy(true, [["NN"], ["DT"]])


def test_an_entity_is_novel_if_any_of_its_words_is():
    true, predicted = [["B-PER", "I-PER", "B-LOC"]], [["B-PER", "O", "B-LOC"]]
    familiar, novel = metrics.entity_scores_by_novelty(true, predicted, [[False, True, False]])
    assert familiar == metrics.EntityScores(correct=1, predicted=2, true=1)
    assert novel == metrics.EntityScores(correct=0, predicted=0, true=1)


@given(documents, documents, st.booleans())
def test_ngram_counts_equal_scikit_learns_up_to_column_order(train, new, bigrams):
    reference = CountVectorizer(token_pattern=r"\w", ngram_range=(1, 1 + bigrams))
    expected = reference.fit(map(" ".join, train)).transform(map(" ".join, new))
    counted = baselines.NgramCounter(train, bigrams, min_count=1).count(new)
    assert sorted(counted.toarray().T.tolist()) == sorted(expected.toarray().T.tolist())


def test_baselines_record_what_they_return(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda data, raw: shown.append({"data": data}))
    corpus = corpora.load_nsmc()
    tokens = [text.corpus_morphemes(rows["text"]) for rows in (corpus.train, corpus.test)]
    returned = [
        baselines.majority(corpus),
        baselines.naive_bayes(corpus, *tokens),
        baselines.tfidf_svm(corpus, *tokens),
    ]
    assert scores.recorded_in(shown) == returned
    assert returned[0].value == 50 and min(score.value for score in returned[1:]) > 80
    assert {(s.corpus, s.test_rows, s.baseline) for s in returned} == {("NSMC (sample)", 150, True)}


def test_the_lookup_tagger_treats_new_words_like_rare_ones():
    rows = pd.DataFrame({"tokens": [[*"aaaxy"]], "tags": [["DT", "DT", "NN", "NNP", "NNP"]]})
    tag = baselines.commonest_tags(corpora.Corpus("tiny", "sample", rows, rows, rows, ()))
    assert tag(["a", "new"]) == ["DT", "NNP"]
