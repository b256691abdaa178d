"""Baselines that only match strings, for entities, sentence pairs and questions."""

import re
import time
from itertools import groupby

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from utils import metrics, scores, text
from utils.corpora import Corpus

_NOUN_TAGS = ("NN", "NR", "SN", "SL", "SH", "XSN", "XPN")


def gazetteer(corpus: Corpus) -> scores.Score:
    """Mark the training entities of two or more characters wherever they recur, longest first."""
    start = time.perf_counter()
    kinds = {
        text.mask_digits(sentence[span.start : span.end]): span.type
        for sentence, tags in zip(corpus.train["text"], corpus.train["tags"], strict=True)
        for span in metrics.spans_from_tags(tags)
        if span.end - span.start > 1
    }
    names = re.compile("|".join(map(re.escape, sorted(kinds, key=len, reverse=True))))
    seconds = time.perf_counter() - start
    predicted = [
        metrics.tags_from_spans(
            [(*found.span(), kinds[found[0]]) for found in names.finditer(sentence)], len(sentence)
        )
        for sentence in map(text.mask_digits, corpus.test["text"])
    ]
    estimate = metrics.entity_f1(list(corpus.test["tags"]), predicted)
    return scores.record("훈련 때 본 개체 찾기", corpus, estimate, seconds, 0, baseline=True)


def _spelling(rows: pd.DataFrame) -> TfidfVectorizer:
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 3), sublinear_tf=True)
    return vectorizer.fit([*rows["first"], *rows["second"]])


def _overlap(spelling: TfidfVectorizer, rows: pd.DataFrame) -> np.ndarray:
    products = spelling.transform(rows["first"]).multiply(spelling.transform(rows["second"]))
    return np.asarray(products.sum(axis=1))


def spelling_similarity(corpus: Corpus) -> scores.Score:
    """The cosine of the two sentences' character n-grams."""
    start = time.perf_counter()
    spelling = _spelling(corpus.train)
    seconds = time.perf_counter() - start
    estimate = metrics.spearman(corpus.test["label"], _overlap(spelling, corpus.test)[:, 0])
    return scores.record("글자 n-gram의 겹침", corpus, estimate, seconds, 0, baseline=True)


def pair_classifier(corpus: Corpus) -> scores.Score:
    """Logistic regression on the second sentence's n-grams and its overlap with the first."""
    start = time.perf_counter()
    spelling = _spelling(corpus.train)

    def features(rows: pd.DataFrame) -> sparse.csr_matrix:
        return sparse.hstack([spelling.transform(rows["second"]), _overlap(spelling, rows)], "csr")

    model = LogisticRegression(max_iter=1000).fit(features(corpus.train), corpus.train["label"])
    seconds = time.perf_counter() - start
    estimate = metrics.accuracy(corpus.test["label"], model.predict(features(corpus.test)))
    name = "글자 n-gram + 선형 분류기"
    return scores.record(name, corpus, estimate, seconds, model.coef_.size, baseline=True)


def nearest_noun(question: str, passage: str) -> str:
    """The run of nouns, new to the question, that stands closest to the question's words."""
    asked, passage = set(text.morphemes(question)), text.normalize(passage)
    places, end = [], 0
    for morpheme, tag in text.mecab().pos(passage):
        start = passage.index(morpheme, end)
        end = start + len(morpheme)
        places.append((start, end, tag.startswith(_NOUN_TAGS), morpheme in asked))
    shared = np.array([start for start, _, is_noun, is_asked in places if is_noun and is_asked])
    groups = groupby(places, key=lambda place: place[2] and not place[3])
    runs = [list(run) for is_candidate, run in groups if is_candidate]
    spans = [(run[0][0], run[-1][1]) for run in runs] or [(0, len(passage))]

    def closeness(span: tuple[int, int]) -> float:
        return float(np.sum(1 / (5 + np.minimum(abs(shared - span[0]), abs(shared - span[1])))))

    return passage[slice(*max(spans, key=closeness))]
