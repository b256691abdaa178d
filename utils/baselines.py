"""The simple models that a neural one has to beat."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import mode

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


def commonest_tags(corpus: Corpus) -> Callable[[Sequence[str]], list[str]]:
    """A lookup tagger: each word's commonest training tag, else the commonest of rare words."""
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for words, tags in zip(corpus.train["tokens"], corpus.train["tags"], strict=True):
        for word, tag in zip(words, tags, strict=True):
            seen[word][tag] += 1
    table = {word: tags.most_common(1)[0][0] for word, tags in seen.items()}
    fewest = min(tags.total() for tags in seen.values())
    fallback = mode(table[word] for word, tags in seen.items() if tags.total() == fewest)
    return lambda words: [table.get(word, fallback) for word in words]


def lookup_tagger(corpus: Corpus, measure: metrics.TagMeasure) -> scores.Score:
    """Tag every word by `commonest_tags`, whatever its context."""
    start = time.perf_counter()
    tag = commonest_tags(corpus)
    seconds = time.perf_counter() - start
    estimate = measure(list(corpus.test["tags"]), list(map(tag, corpus.test["tokens"])))
    return scores.record("단어별 최빈 태그", corpus, estimate, seconds, 0, baseline=True)


def _record(
    name: str, corpus: Corpus, predicted: np.ndarray, seconds: float, parameters: int
) -> scores.Score:
    estimate = metrics.accuracy(corpus.test["label"], predicted)
    return scores.record(name, corpus, estimate, seconds, parameters, baseline=True)
