"""Dropout of whole words."""

from typing import Any

import keras
from keras import ops

from utils.text import PAD_ID, UNKNOWN_ID


@keras.saving.register_keras_serializable("dlnlp")
class WordDropout(keras.layers.Layer):
    """In training, turns a random share of the token ids into the unknown id."""

    def __init__(self, rate: float, **options: Any) -> None:
        super().__init__(**options)
        self.rate = rate
        self.seed_generator = keras.random.SeedGenerator()

    def call(self, ids: Any, training: bool = False) -> Any:
        if not training:
            return ids
        chosen = keras.random.uniform(ops.shape(ids), seed=self.seed_generator) < self.rate
        return ops.where(chosen & (ids != PAD_ID), ops.cast(UNKNOWN_ID, ids.dtype), ids)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "rate": self.rate}
