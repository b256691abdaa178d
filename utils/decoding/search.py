"""Greedy search, beam search and sampling over many sentences at once, for any `Seq2Seq` model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from utils.decoding.sampling import Sampler
from utils.errors import CourseError
from utils.layers import Seq2Seq

HYPOTHESES_PER_BATCH = 1024
MAX_BEAM_WIDTH = 64
ALL_TOKENS = 2**31 - 1


class Decoder:
    """Compiles the model's two halves once, for every batch size and length."""

    def __init__(self, model: Seq2Seq) -> None:
        self.model = model
        ids, rows = tf.TensorSpec((None, None), tf.int32), tf.TensorSpec((None,), tf.int32)
        self.encode = tf.function(model.encode, autograph=False).get_concrete_function(ids)
        # An axis that starts out empty is a cache, and grows.
        self.state_spec = tf.nest.map_structure(
            lambda first: tf.TensorSpec([size or None for size in first.shape], first.dtype),
            self.encode.structured_outputs,
        )
        step = tf.function(self._best_next, autograph=False)
        count = tf.TensorSpec((), tf.int32)
        self._step = step.get_concrete_function(rows, rows, self.state_spec, count)

    def search(
        self,
        sources: Sequence[Any],
        max_length: int,
        width: int = 1,
        sampler: Sampler | None = None,
    ) -> list[list[int]]:
        """The best target ids for each source, without <sos> and <eos>. Width 1 is greedy."""
        if not 1 <= width <= MAX_BEAM_WIDTH:
            raise CourseError(f"빔의 폭은 1부터 {MAX_BEAM_WIDTH}까지의 정수로 정하세요.")
        if sampler and width > 1:
            raise CourseError("샘플링과 빔 서치는 함께 쓸 수 없습니다. 하나만 고르세요.")
        if max_length < 1:
            raise CourseError("생성할 토큰의 수는 1 이상으로 정하세요.")
        order = np.argsort([len(source) for source in sources], kind="stable")
        found: dict[int, list[int]] = {}
        for start in range(0, len(order), HYPOTHESES_PER_BATCH // width):
            rows = order[start : start + HYPOTHESES_PER_BATCH // width]
            batch = self._search_batch([sources[row] for row in rows], max_length, width, sampler)
            found.update(zip(rows, batch, strict=True))
        return [found[row] for row in range(len(sources))]

    def _best_next(self, rows: Any, last: Any, state: Any, width: Any) -> Any:
        """Go on from these rows of the state: the likeliest next tokens and the new state."""
        state = tf.nest.map_structure(lambda part: tf.gather(part, rows), state)
        step = self.model.decode(last[:, None], state)
        size = step.logits.shape[-1]
        barred = np.where(np.isin(range(size), self.model.never_written), -np.inf, 0)
        barred = barred.astype(np.float32)
        best = tf.math.top_k(tf.nn.log_softmax(step.logits[:, 0]) + barred, tf.minimum(width, size))
        return best.values, best.indices, step.state

    def _search_batch(
        self, sources: Sequence[Any], max_length: int, width: int, sampler: Sampler | None
    ) -> list[list[int]]:
        # One row a sentence, one column a hypothesis. At first each sentence has only <sos>.
        sentence, shape = np.arange(len(sources))[:, None], (len(sources), width)
        (batch, first), end = self.model.prepare(sources), self.model.end_id
        state, state_rows = self.encode(batch), np.broadcast_to(sentence, shape)
        scores = np.broadcast_to(np.where(np.arange(width) == 0, 0, -np.inf), shape)
        written = np.broadcast_to(first[:, None, None], (*shape, 1))
        candidates = np.int32((sampler.top_k or ALL_TOKENS) if sampler else width)

        for length in range(max_length):
            is_open = ((written[..., -1] != end) | (length == 0)) & np.isfinite(scores)
            if not is_open.any():
                break
            rows, last = state_rows[is_open].astype(np.int32), written[is_open, -1]
            log_probabilities, tokens, state = self._step(rows, last, state, candidates)
            if sampler:
                drawn = (
                    np.arange(len(rows))[:, None],
                    sampler.draw(log_probabilities.numpy())[:, None],
                )
                log_probabilities, tokens = log_probabilities.numpy()[drawn], tokens.numpy()[drawn]
            # A finished hypothesis has one way on: <eos> again, at no cost.
            gains = np.full((*shape, width), -np.inf)
            gains[..., 0] = 0
            choices = np.full(gains.shape, end, dtype=np.int32)
            gains[is_open, : tokens.shape[1]] = log_probabilities
            choices[is_open, : tokens.shape[1]] = tokens

            totals = (scores[..., None] + gains).reshape(len(sources), -1)
            kept = np.argsort(-totals, kind="stable")[:, :width]
            parent, choice = np.divmod(kept, width)
            scores = totals[sentence, kept]
            state_rows = (is_open.cumsum().reshape(shape) - 1)[sentence, parent]
            written = np.dstack([written[sentence, parent], choices[sentence, parent, choice]])

        # By the mean over the tokens: the sum would always favour the shortest.
        # One more for <eos>, which a hypothesis cut off at the limit lacks.
        lengths = np.minimum((written[..., 1:] != end).sum(axis=-1) + 1, max_length)
        best = (scores / lengths).argmax(axis=1)
        return [ids[ids != end].tolist() for ids in written[sentence[:, 0], best, 1:]]
