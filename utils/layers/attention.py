"""Attention. In every mask True means "may be looked at", as in Keras."""

import warnings
from typing import Any

import keras
from keras import layers, ops

from utils.errors import CourseError
from utils.text import PAD_ID

Tensor = Any

HIDDEN = -1e9  # the softmax turns it into 0, and unlike -inf it cannot give NaN

# Keras takes this for a mistake, but a decoder's first token rightly has only itself to look at.
warnings.filterwarnings("ignore", "You are using a softmax over axis -1 of a tensor of shape")


def attend(scores: Tensor, values: Tensor, mask: Tensor = None) -> tuple[Tensor, Tensor]:
    """Scores (queries, keys) to the weighted sums of the values, and the weights."""
    if mask is not None:
        scores = ops.where(mask, scores, HIDDEN)
    weights = ops.softmax(scores, axis=-1)
    return ops.matmul(weights, values), weights


def scaled_dot_product_attention(
    queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor = None
) -> tuple[Tensor, Tensor]:
    d_k = keys.shape[-1]
    return attend(ops.matmul(queries, ops.swapaxes(keys, -1, -2)) / d_k**0.5, values, mask)


def padding_mask(ids: Tensor) -> Tensor:
    """(batch, 1, keys): every query may look at the keys that are not padding."""
    return ops.not_equal(ids, PAD_ID)[:, None, :]


def look_ahead_mask(queries: Tensor, keys: Tensor) -> Tensor:
    """(1, queries, keys): none may look past itself. The queries are the last of the keys."""
    own_position = ops.arange(keys - queries, keys)
    return ops.arange(keys)[None, None, :] <= own_position[None, :, None]


def sublayer_output(d_model: int) -> layers.Dense:
    """A sublayer's last `Dense`. Starting small, it lets a post-norm stack learn much sooner."""
    small = keras.initializers.VarianceScaling(0.1, "fan_avg", "uniform")
    return layers.Dense(d_model, kernel_initializer=small)


@keras.saving.register_keras_serializable("dlnlp")
class MultiHeadAttention(layers.Layer):
    """Returns the output (batch, queries, d_model) and weights (batch, heads, queries, keys)."""

    def __init__(self, d_model: int, num_heads: int, **options: Any) -> None:
        super().__init__(**options)
        if num_heads < 1 or d_model % num_heads:
            raise CourseError(f"d_model({d_model})은 num_heads({num_heads})의 배수여야 합니다.")
        self.d_model, self.num_heads = d_model, num_heads
        # Each of the first three holds the matrices of all heads, side by side.
        self.query, self.key, self.value = (layers.Dense(d_model) for _ in range(3))
        self.out = sublayer_output(d_model)
        for dense in (self.query, self.key, self.value, self.out):
            dense.build((None, d_model))

    def split_heads(self, x: Tensor) -> Tensor:
        batch, length, _ = ops.shape(x)
        x = ops.reshape(x, (batch, length, self.num_heads, self.d_model // self.num_heads))
        return ops.transpose(x, (0, 2, 1, 3))

    def keys_and_values(self, x: Tensor) -> list[Tensor]:
        """Apart from `call`, so that a decoder can keep them from one token to the next."""
        return [self.split_heads(self.key(x)), self.split_heads(self.value(x))]

    def call(
        self, x: Tensor, keys: Tensor, values: Tensor, allowed: Tensor
    ) -> tuple[Tensor, Tensor]:
        queries = self.split_heads(self.query(x))
        heads, weights = scaled_dot_product_attention(queries, keys, values, allowed[:, None])
        concatenated = ops.reshape(ops.transpose(heads, (0, 2, 1, 3)), ops.shape(x))
        return self.out(concatenated), weights
