"""Sentence pairs to the inputs and labels of an encoder-decoder, and its output back to text."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from utils.text.tokens import lowered, morphemes
from utils.text.vocabulary import Vocabulary

START_ID, END_ID = 2, 3
_ENGLISH = re.compile(r"'?\w+|\S")  # don 't
_FRENCH = re.compile(r"-?\w+'?|\S")  # l' avez -vous
_FRENCH_GLUE = re.compile(r"(?<=') | (?=[-.,])")


@dataclass(frozen=True)
class Tokenizer:
    """How one side of a pair is cut and joined, and what marks its start and end."""

    cut: Callable[[str], list[str]]
    join: Callable[[Sequence[str]], str] = " ".join
    start: str = "<sos>"
    end: str = "<eos>"

    def __call__(self, sentence: str) -> list[str]:
        return self.cut(lowered(sentence))


CHARACTERS = Tokenizer(list, "".join, start="\t", end="\n")
ENGLISH = Tokenizer(_ENGLISH.findall)
FRENCH = Tokenizer(_FRENCH.findall, lambda tokens: _FRENCH_GLUE.sub("", " ".join(tokens)))
KOREAN = Tokenizer(morphemes)


class ParallelText:
    """The two vocabularies of a training set. In the target's, id 2 starts and id 3 ends."""

    def __init__(
        self, rows: pd.DataFrame, source: Tokenizer, target: Tokenizer, min_count: int = 2
    ) -> None:
        self.source_tokenizer, self.target_tokenizer = source, target
        pairs = rows.explode("targets")
        targets = list(map(target, pairs["targets"]))
        self.source = Vocabulary.build(map(source, pairs["source"]), min_count)
        ranked = Vocabulary.build(targets, min_count).tokens
        self.target = Vocabulary([target.start, target.end, *ranked])

        ends = np.full(len(targets), END_ID)
        counts = np.bincount(np.concatenate([*self.target.encode_all(targets), ends]))
        self.log_frequencies = np.log((counts + 1) / counts.sum()).astype(np.float32)
        self.longest_target = max(map(len, targets))

    def source_ids(self, sentences: Iterable[str]) -> list[np.ndarray]:
        return self.source.encode_all(map(self.source_tokenizer, sentences))

    def teacher_forcing(
        self, rows: pd.DataFrame
    ) -> tuple[dict[str, list[np.ndarray]], list[np.ndarray]]:
        """For every pair, the inputs `previous` (<sos> y) and `source`, and the label y <eos>."""
        pairs = rows.explode("targets")
        targets = self.target.encode_all(map(self.target_tokenizer, pairs["targets"]))
        previous = [np.concatenate([[START_ID], ids]) for ids in targets]
        labels = [np.concatenate([ids, [END_ID]]) for ids in targets]
        return {"previous": previous, "source": self.source_ids(pairs["source"])}, labels

    def target_text(self, ids: Iterable[int]) -> str:
        return self.target_tokenizer.join(self.target.decode(ids))
