"""Greedy and beam search over many sentences at once, for any `Seq2Seq` model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from utils.errors import CourseError
from utils.layers import Seq2Seq
from utils.text import END_ID, PAD_ID, START_ID, UNKNOWN_ID, pad

NEVER_WRITTEN = (PAD_ID, UNKNOWN_ID, START_ID)
HYPOTHESES_PER_BATCH = 1024
MAX_BEAM_WIDTH = 64


class Decoder:
    """Compiles the model's two halves once, for every batch size and length."""

    def __init__(self, model: Seq2Seq) -> None:
        self.model = model
        ids, rows = tf.TensorSpec((None, None), tf.int32), tf.TensorSpec((None,), tf.int32)
        self._encode = tf.function(model.encode, autograph=False).get_concrete_function(ids)
        # An axis that starts out empty is a cache, and grows.
        state = tf.nest.map_structure(
            lambda first: tf.TensorSpec([size or None for size in first.shape], first.dtype),
            self._encode.structured_outputs,
        )
        step = tf.function(self._best_next, autograph=False)
        self._step = step.get_concrete_function(rows, rows, state, tf.TensorSpec((), tf.int32))

    def search(self, sources: Sequence[Any], max_length: int, width: int = 1) -> list[list[int]]:
        """The best target ids for each source, without <sos> and <eos>. Width 1 is greedy."""
        if not 1 <= width <= MAX_BEAM_WIDTH:
            raise CourseError(f"빔의 폭은 1부터 {MAX_BEAM_WIDTH}까지의 정수로 정하세요.")
        order = np.argsort([len(source) for source in sources], kind="stable")
        found: dict[int, list[int]] = {}
        for start in range(0, len(order), HYPOTHESES_PER_BATCH // width):
            rows = order[start : start + HYPOTHESES_PER_BATCH // width]
            batch = pad([sources[row] for row in rows])
            found.update(zip(rows, self._search_batch(batch, max_length, width), strict=True))
        return [found[row] for row in range(len(sources))]

    def _best_next(self, rows: Any, last: Any, state: Any, width: Any) -> Any:
        """Go on from these rows of the state: the likeliest next tokens and the new state."""
        state = tf.nest.map_structure(lambda part: tf.gather(part, rows), state)
        step = self.model.decode(last[:, None], state)
        size = step.logits.shape[-1]
        barred = np.where(np.isin(range(size), NEVER_WRITTEN), -np.inf, 0).astype(np.float32)
        best = tf.math.top_k(tf.nn.log_softmax(step.logits[:, 0]) + barred, tf.minimum(width, size))
        return best.values, best.indices, step.state

    def _search_batch(self, sources: np.ndarray, max_length: int, width: int) -> list[list[int]]:
        # One row a sentence, one column a hypothesis. At first each sentence has only <sos>.
        sentence, shape = np.arange(len(sources))[:, None], (len(sources), width)
        state, state_rows = self._encode(sources), np.broadcast_to(sentence, shape)
        scores = np.broadcast_to(np.where(np.arange(width) == 0, 0, -np.inf), shape)
        written = np.full((*shape, 1), START_ID, dtype=np.int32)

        for _ in range(max_length):
            is_open = (written[..., -1] != END_ID) & np.isfinite(scores)
            if not is_open.any():
                break
            rows, last = state_rows[is_open].astype(np.int32), written[is_open, -1]
            log_probabilities, tokens, state = self._step(rows, last, state, np.int32(width))
            # A finished hypothesis has one way on: <eos> again, at no cost.
            gains = np.full((*shape, width), -np.inf)
            gains[..., 0] = 0
            choices = np.full(gains.shape, END_ID, dtype=np.int32)
            gains[is_open, : tokens.shape[1]] = log_probabilities
            choices[is_open, : tokens.shape[1]] = tokens

            totals = (scores[..., None] + gains).reshape(len(sources), -1)
            kept = np.argsort(-totals, kind="stable")[:, :width]
            parent, choice = np.divmod(kept, width)
            scores = totals[sentence, kept]
            state_rows = (is_open.cumsum().reshape(shape) - 1)[sentence, parent]
            written = np.dstack([written[sentence, parent], choices[sentence, parent, choice]])

        # By the mean over the tokens: the sum would always favour the shortest.
        # <sos> is counted in place of <eos>, which a hypothesis cut off at the limit lacks.
        lengths = np.minimum((written != END_ID).sum(axis=-1), max_length)
        best = (scores / lengths).argmax(axis=1)
        return [ids[ids != END_ID].tolist() for ids in written[sentence[:, 0], best, 1:]]
