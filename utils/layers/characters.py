"""Applying a character encoder to every word of a batch of sentences."""

from typing import Any

import keras
from keras import ops

Tensor = Any


@keras.saving.register_keras_serializable(package="dlnlp")
class EachWord(keras.layers.Wrapper):
    """Character ids (batch, words, chars) to word vectors (batch, words, features).

    It computes what `TimeDistributed(encoder)` would, but in one call and only once for each
    distinct spelling, so dropout belongs after it: inside, equal words would share one draw.
    The encoder maps (words, chars) to (words, features). A word of zeros is masked as padding.
    """

    def __init__(self, layer: keras.layers.Layer, **options: Any) -> None:
        super().__init__(layer, **options)
        self.supports_jit = False  # XLA needs shapes in advance, but the distinct words vary

    def build(self, input_shape: tuple[int | None, ...]) -> None:
        super().build((None, input_shape[-1]))

    def call(self, characters: Tensor, training: bool = False) -> Tensor:
        batch, words, length = ops.shape(characters)
        spellings = ops.reshape(characters, (batch * words, length))
        distinct, position = ops.unique(spellings, axis=0, return_inverse=True, sorted=False)
        vectors = self.layer(distinct, training=training)
        return ops.take(vectors, ops.reshape(position, (batch, words)), axis=0)

    def compute_mask(self, characters: Tensor, previous_mask: Tensor = None) -> Tensor:
        return ops.any(ops.not_equal(characters, 0), axis=-1)

    def compute_output_shape(self, input_shape: tuple[int | None, ...]) -> tuple[int | None, ...]:
        features = self.layer.compute_output_shape((None, input_shape[-1]))[-1]
        return (*input_shape[:-1], features)
