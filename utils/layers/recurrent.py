"""The encoder of the recurrent translators."""

from typing import Any

import keras
from keras import layers, ops

Tensor = Any


@keras.saving.register_keras_serializable("dlnlp")
class RecurrentEncoder(layers.Layer):
    """Source ids to a state for each word, and the final [h, c]; all `units` wide."""

    def __init__(
        self, vocabulary_size: int, embedding_dim: int, units: int, dropout: float, **options: Any
    ) -> None:
        super().__init__(**options)
        self.embedding = word_embedding(vocabulary_size, embedding_dim, mask_zero=True)
        self.dropout = layers.Dropout(dropout)
        lstm = layers.LSTM(units // 2, return_sequences=True, return_state=True)
        self.bilstm = layers.Bidirectional(lstm)

    def call(self, source: Tensor) -> tuple[Tensor, list[Tensor]]:
        states, *final = self.bilstm(self.dropout(self.embedding(source)))
        forward, backward = final[:2], final[2:]
        return states, [ops.concatenate(pair, -1) for pair in zip(forward, backward, strict=True)]


def word_embedding(vocabulary_size: int, embedding_dim: int, **options: Any) -> layers.Embedding:
    """`Embedding` with larger first values, so that words differ from the first step on."""
    spread = keras.initializers.RandomNormal(stddev=0.3)
    return layers.Embedding(vocabulary_size, embedding_dim, spread, **options)


def word_scorer(log_frequencies: Tensor) -> layers.Dense:
    """The output layer. Its bias starts at the words' frequencies, so no step is spent on them."""
    return layers.Dense(
        len(log_frequencies),
        kernel_initializer=keras.initializers.RandomNormal(stddev=0.05),
        bias_initializer=lambda *_, **__: ops.array(log_frequencies, "float32"),
    )
