"""What every encoder-decoder of the course shares: its two halves, and its loss."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import keras
import numpy as np
from keras import ops

from utils.text import END_ID, PAD_ID, START_ID, UNKNOWN_ID, pad

Tensor = Any
State = Any  # tensors, nested in lists or dicts, each with one row a sentence


class Step(NamedTuple):
    logits: Tensor  # (batch, target tokens, vocabulary), before the softmax
    state: State  # what `decode` needs in order to go on from here
    attention: Tensor = None  # (batch, target tokens, source tokens)


class Seq2Seq(keras.Model):
    """A lesson supplies `encode` and `decode`; training and decoding both go through them."""

    end_id = END_ID
    never_written: tuple[int, ...] = (PAD_ID, UNKNOWN_ID, START_ID)

    def prepare(self, sources: Sequence[Any]) -> tuple[np.ndarray, np.ndarray]:
        """For decoding: the batch that `encode` reads, and each row's first token for `decode`."""
        return pad(sources), np.full(len(sources), START_ID, np.int32)

    def encode(self, source: Tensor) -> State:
        """Read the source ids and return the decoder's first state."""
        raise NotImplementedError

    def decode(self, previous: Tensor, state: State) -> Step:
        """Read one or more target ids and score the token after each."""
        raise NotImplementedError

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> Tensor:
        # Teacher forcing. Keras hands `training` on to the layers inside by itself.
        return self.decode(inputs["previous"], self.encode(inputs["source"])).logits


@keras.saving.register_keras_serializable("dlnlp")
def token_loss(labels: Tensor, logits: Tensor) -> Tensor:
    """Softmax and cross-entropy in one step, averaged over the tokens that are not padding."""
    losses = ops.sparse_categorical_crossentropy(labels, logits, from_logits=True)
    is_real = ops.cast(labels != PAD_ID, losses.dtype)
    return ops.sum(losses * is_real) / ops.sum(is_real)
