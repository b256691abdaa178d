"""The simple classifiers that a neural model has to beat. Each records its test score."""

import time
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from utils import metrics, scores
from utils.corpora import Corpus
from utils.text import Vocabulary

Documents = Sequence[Sequence[str]]


class NgramCounter:
    """Counts the tokens, and optionally adjacent pairs, that occur often enough in training.

    It works on integer ids, which is several times quicker than scikit-learn's joined strings.
    """

    def __init__(self, documents: Documents, bigrams: bool, min_count: int) -> None:
        self.vocabulary = Vocabulary.build(documents)
        self.bigrams = bigrams
        codes, counts = np.unique(self._occurrences(documents)[1], return_counts=True)
        self.codes = codes[counts >= min_count]

    def count(self, documents: Documents) -> sparse.csr_matrix:
        rows, codes = self._occurrences(documents)
        distinct, positions = np.unique(codes, return_inverse=True)
        known = np.isin(distinct, self.codes)[positions]
        columns = np.searchsorted(self.codes, distinct)[positions[known]]
        shape = (len(documents), len(self.codes))
        return sparse.csr_matrix((np.ones(len(columns), np.float32), (rows[known], columns)), shape)

    def _occurrences(self, documents: Documents) -> tuple[np.ndarray, np.ndarray]:
        """The row and one integer code of every n-gram."""
        ids = np.concatenate(self.vocabulary.encode_all(documents)).astype(np.int64)
        rows = np.repeat(np.arange(len(documents), dtype=np.int32), list(map(len, documents)))
        if not self.bigrams:
            return rows, ids
        in_one_row = rows[:-1] == rows[1:]
        pairs = (ids[:-1] * len(self.vocabulary) + ids[1:])[in_one_row]
        return np.concatenate([rows, rows[1:][in_one_row]]), np.concatenate([ids, pairs])


def majority(corpus: Corpus) -> scores.Score:
    """Always answer with the commonest training class."""
    commonest = corpus.train["label"].mode()[0]
    predicted = np.full(len(corpus.test), commonest)
    return _record(f"항상 '{corpus.classes[commonest]}'", corpus, predicted, 0.0, 0)


def naive_bayes(corpus: Corpus, train: Documents, test: Documents) -> scores.Score:
    """Multinomial naive Bayes on token counts, with add-one smoothing."""
    start = time.perf_counter()
    counter = NgramCounter(train, bigrams=False, min_count=1)
    model = MultinomialNB().fit(counter.count(train), corpus.train["label"])
    seconds = time.perf_counter() - start
    predicted = model.predict(counter.count(test))
    return _record("나이브 베이즈", corpus, predicted, seconds, model.feature_log_prob_.size)


def tfidf_svm(
    corpus: Corpus, train: Documents, test: Documents, bigrams: bool = True
) -> scores.Score:
    """A linear support vector machine on TF-IDF weights."""
    start = time.perf_counter()
    counter = NgramCounter(train, bigrams, min_count=2)
    weighting = TfidfTransformer(sublinear_tf=True)
    features = weighting.fit_transform(counter.count(train))
    model = LinearSVC(C=0.5, tol=1e-2, random_state=0).fit(features, corpus.train["label"])
    seconds = time.perf_counter() - start
    predicted = model.predict(weighting.transform(counter.count(test)))
    return _record("TF-IDF + 선형 SVM", corpus, predicted, seconds, model.coef_.size)


def _record(
    name: str, corpus: Corpus, predicted: np.ndarray, seconds: float, parameters: int
) -> scores.Score:
    estimate = metrics.accuracy(corpus.test["label"], predicted)
    return scores.record(name, corpus, estimate, seconds, parameters, baseline=True)
