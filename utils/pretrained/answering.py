"""Extractive question answering: passages to windows, and start and end scores back to text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from tokenizers import Encoding

from utils.pretrained.tokenizer import Tokenizer, as_inputs

LONGEST_ANSWER = 16  # tokens


class Answer(NamedTuple):
    score: float
    start: int  # the answer is passage[start:end]
    end: int
    text: str


def best_span(start_scores: np.ndarray, end_scores: np.ndarray) -> tuple[int, int]:
    """The first and last token with the highest sum, among spans that are not reversed or long."""
    totals = start_scores[:, None] + end_scores[None, :]
    first, last = np.indices(totals.shape)
    totals = np.where((first <= last) & (last - first < LONGEST_ANSWER), totals, -np.inf)
    return divmod(int(totals.argmax()), len(end_scores))


def _passage_tokens(window: Encoding) -> np.ndarray:
    return np.flatnonzero([part == 1 for part in window.sequence_ids])


class Windows:
    """Rows of `question` and `passage`, each as one or more inputs of at most `size` tokens."""

    def __init__(self, tokenizer: Tokenizer, rows: pd.DataFrame, size: int, overlap: int) -> None:
        self.rows = rows
        self.windows = [
            (number, window)
            for number, pair in enumerate(zip(rows["question"], rows["passage"], strict=True))
            for window in tokenizer.windows(*pair, size, overlap)
        ]
        self.inputs = as_inputs([window for _, window in self.windows])
        # BERT's tokenizer marks the passage like this itself; MiniLM's gives it 0 as well.
        self.inputs["segment_ids"] = [
            np.maximum.accumulate([part == 1 for part in window.sequence_ids]).astype(np.int32)
            for _, window in self.windows
        ]

    def __len__(self) -> int:
        return len(self.windows)

    def labels(self) -> np.ndarray:
        """Each window's first and last answer token; (0, 0) if it lacks part of the answer."""
        starts = self.rows["start"].to_numpy()
        ends = starts + self.rows["answer"].str.len().to_numpy()
        labels = np.zeros((len(self), 2), np.int32)
        for label, (number, window) in zip(labels, self.windows, strict=True):
            tokens = _passage_tokens(window)
            opens, closes = np.array(window.offsets)[tokens].T
            inside = tokens[(closes > starts[number]) & (opens < ends[number])]
            if len(inside) and opens[0] <= starts[number] and ends[number] <= closes[-1]:
                label[:] = inside[0], inside[-1]
        return labels

    def answers(self, scores: Sequence[np.ndarray]) -> list[Answer]:
        """From (tokens, 2) scores a window, each question's best span in any of its windows."""
        best = [Answer(-np.inf, 0, 0, "")] * len(self.rows)
        for (number, window), both in zip(self.windows, scores, strict=True):
            if not len(tokens := _passage_tokens(window)):
                continue
            first, last = tokens[list(best_span(*both[tokens].T))]
            start, end = window.offsets[first][0], window.offsets[last][1]
            text = self.rows["passage"].iloc[number][start:end].strip()
            score = float(both[first, 0] + both[last, 1])
            best[number] = max(best[number], Answer(score, start, end, text))
        return best
