"""Waits that need no trained model."""

import subprocess
import sys
from functools import partial

from benchmarks.measuring import in_new_process, median_seconds, timed
from utils import corpora, text

COMMANDS = ("--help", "results", "exam", "exam --count 200")
CORPORA = {
    "NSMC": (corpora.load_nsmc, text.corpus_morphemes),
    "IMDB": (corpora.load_imdb, text.corpus_words),
}


def measure() -> dict[str, float]:
    waits = {}
    for name in CORPORA:
        # The first time fills the cache.
        *_, again = (in_new_process(_load_and_tokenize, name) for _ in range(2))
        waits[f"{name} loaded and tokenised again, in a new process"] = again
    for command in COMMANDS:
        arguments = [sys.executable, "-m", "utils", *command.split()]
        run = partial(subprocess.run, arguments, check=True, capture_output=True)
        waits[f"`dlnlp {command}`"] = median_seconds(run, 3)
    return waits


def _load_and_tokenize(name: str) -> float:
    load, tokenize = CORPORA[name]

    def work() -> object:
        corpus = load()
        return [tokenize(rows["text"]) for rows in (corpus.train, corpus.validation, corpus.test)]

    return timed(work)[0]
