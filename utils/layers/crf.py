"""A linear-chain conditional random field (CRF): the layer, its loss and its decoder.

The layer turns emissions into step scores: `steps[b, t, i, j]` is what sentence b gains by moving
from tag i at word t - 1 to tag j at word t. A path's score is the sum of its steps, so the loss and
the decoder need nothing else, neither weights nor a mask. Every path leaves from a dummy tag 0.
"""

from typing import Any

import keras
import numpy as np
from keras import ops

Tensor = Any

IMPOSSIBLE = -1e9  # exp() of it is 0, and unlike -inf it leaves gradients finite


@keras.saving.register_keras_serializable(package="dlnlp")
class CRF(keras.layers.Layer):
    """Emissions (batch, words, tags), no softmax, to step scores (batch, words, tags, tags)."""

    def build(self, input_shape: tuple[int, ...]) -> None:
        tags = input_shape[-1]
        self.start = self.add_weight(shape=(tags,), initializer="zeros", name="start")
        self.transitions = self.add_weight(
            shape=(tags, tags), initializer="zeros", name="transitions"
        )  # [from, to]
        self.end = self.add_weight(shape=(tags,), initializer="zeros", name="end")

    def call(self, emissions: Tensor, mask: Tensor = None) -> Tensor:
        real = ops.ones_like(emissions[:, :, 0], "bool") if mask is None else mask
        real = real[:, :, None, None]
        around = ops.pad(real, [(0, 0), (1, 1), (0, 0), (0, 0)])
        has_previous, has_next = around[:, :-2], around[:, 2:]

        steps = emissions[:, :, None, :] + ops.where(has_previous, self.transitions, self.start)
        steps += ops.where(has_next, 0.0, self.end)
        # On padding the only move is to tag 0, for free: it adds no path and changes no score.
        to_tag_zero = ops.where(ops.arange(emissions.shape[-1]) == 0, 0.0, IMPOSSIBLE)
        return ops.where(real, steps, to_tag_zero)

    def compute_mask(self, inputs: Tensor, previous_mask: Tensor) -> None:
        return None  # the step scores have absorbed it


def path_score(tags: Tensor, steps: Tensor) -> Tensor:
    """The score of one path for each sentence."""
    on_padding = steps[:, :, 0, -1] == IMPOSSIBLE
    tags = ops.where(on_padding, 0, ops.cast(tags, "int32"))
    previous = ops.pad(tags[:, :-1], [(0, 0), (1, 0)])
    count = steps.shape[-1]
    taken = ops.one_hot(previous, count)[..., :, None] * ops.one_hot(tags, count)[..., None, :]
    return ops.sum(taken * steps, axis=(1, 2, 3))


def log_partition(steps: Tensor) -> Tensor:
    """The forward algorithm: log Z, the log of the sum of exp(score) over all paths."""

    def advance(alpha: Tensor, step: Tensor) -> tuple[Tensor, Tensor]:
        alpha = ops.logsumexp(alpha[:, :, None] + step, axis=1)
        return alpha, alpha

    alpha, _ = ops.scan(advance, steps[:, 0, 0], ops.moveaxis(steps[:, 1:], 1, 0))
    return ops.logsumexp(alpha, axis=1)


@keras.saving.register_keras_serializable(package="dlnlp")
def crf_loss(tags: Tensor, steps: Tensor) -> Tensor:
    """-log P(tags | sentence) for each sentence: `model.compile(loss=crf_loss)`."""
    return log_partition(steps) - path_score(tags, steps)


def crf_decode(steps: Tensor) -> np.ndarray:
    """Viterbi: the best tag ids of a batch (0 on padding) or of one sentence's step scores.

    A tie goes to the smaller id. In NumPy, as decoding needs no gradient and eager ops are slow.
    """
    first, *others = np.moveaxis(np.asarray(steps), -3, 0)
    best, pointers = first[..., 0, :], []
    for step in others:
        candidates = best[..., None] + step
        pointers.append(candidates.argmax(axis=-2))
        best = candidates.max(axis=-2)

    path = [best.argmax(axis=-1, keepdims=True)]
    for pointer in reversed(pointers):
        path.insert(0, np.take_along_axis(pointer, path[0], axis=-1))
    return np.concatenate(path, axis=-1)
