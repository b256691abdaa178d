"""Scoring translations or replies on the test split, against all of their references."""

import time
from collections.abc import Callable, Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from utils import metrics, scores
from utils.corpora import Corpus
from utils.text import FRENCH, Tokenizer

SHORTEST_GROUP, LONGEST_GROUP = 3, 6
ROWS_PER_SEARCH = 256


def record(
    model: str,
    corpus: Corpus,
    outputs: Sequence[str],
    seconds: float,
    parameters: int,
    tokenizer: Tokenizer = FRENCH,
    baseline: bool = False,
) -> scores.Score:
    """Record BLEU, overall and by the source's length. Every model is cut by one tokenizer."""
    candidates, references = tokenized(outputs, corpus, tokenizer)
    estimate = metrics.bleu_estimate(candidates, references)

    words = [len(source.split()) for source in corpus.test["source"]]
    lengths, by_length = np.clip(words, SHORTEST_GROUP, LONGEST_GROUP), {}
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        name = f"{length}단어" + {SHORTEST_GROUP: " 이하", LONGEST_GROUP: " 이상"}.get(length, "")
        by_length[name] = metrics.bleu([candidates[r] for r in rows], [references[r] for r in rows])
    return scores.record(model, corpus, estimate, seconds, parameters, baseline, by_length)


def tokenized(
    outputs: Sequence[str], corpus: Corpus, tokenizer: Tokenizer = FRENCH
) -> tuple[list[list[str]], list[list[list[str]]]]:
    """The candidates and the test split's references, as `metrics.bleu` takes them."""
    references = [list(map(tokenizer, targets)) for targets in corpus.test["targets"]]
    return list(map(tokenizer, outputs)), references


def nearest_example(corpus: Corpus) -> Callable[[Sequence[str]], list[str]]:
    """The baseline: copy the target of the training source that is spelt most alike."""
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), dtype=np.float32)
    known = vectorizer.fit_transform(corpus.train["source"]).T.tocsr()
    answers = [targets[0] for targets in corpus.train["targets"]]

    def look_up(sentences: Sequence[str]) -> list[str]:
        asked = vectorizer.transform(sentences)
        starts = range(0, len(sentences), ROWS_PER_SEARCH)
        blocks = ((asked[start : start + ROWS_PER_SEARCH] @ known).toarray() for start in starts)
        return [answers[row] for block in blocks for row in block.argmax(axis=1)]

    return look_up


def record_nearest_example(corpus: Corpus, tokenizer: Tokenizer = FRENCH) -> scores.Score:
    start = time.perf_counter()
    look_up = nearest_example(corpus)
    seconds = time.perf_counter() - start
    outputs = look_up(list(corpus.test["source"]))
    return record(
        "가장 닮은 예문의 답 베끼기", corpus, outputs, seconds, 0, tokenizer, baseline=True
    )
