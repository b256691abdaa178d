"""The whole Transformer: lesson 29 teaches it and lesson 30 uses it again."""

from typing import Any, Self

import keras
import numpy as np
from keras import ops
from numpy.typing import ArrayLike

from utils.layers.attention import look_ahead_mask, padding_mask
from utils.layers.recurrent import word_scorer
from utils.layers.seq2seq import Seq2Seq, State, Step, Tensor
from utils.layers.transformer import DecoderLayer, EncoderLayer, PositionalEmbedding


@keras.saving.register_keras_serializable("dlnlp")
class Transformer(Seq2Seq):
    def __init__(
        self,
        source_size: int,
        target_log_frequencies: ArrayLike,
        d_model: int,
        num_layers: int,
        num_heads: int,
        d_ff: int,
        dropout: float,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.scorer = word_scorer(target_log_frequencies)
        target_size = self.scorer.units
        self.arguments = [source_size, target_size, d_model, num_layers, num_heads, d_ff, dropout]
        sizes = (d_model, num_heads, d_ff, dropout)
        self.source_embedding = PositionalEmbedding(source_size, d_model, dropout)
        self.target_embedding = PositionalEmbedding(target_size, d_model, dropout)
        self.encoder = [EncoderLayer(*sizes) for _ in range(num_layers)]
        self.decoder = [DecoderLayer(*sizes) for _ in range(num_layers)]

    def encode(self, source: Tensor) -> State:
        x, source_mask = self.source_embedding(source), padding_mask(source)
        for layer in self.encoder:
            x, _ = layer(x, source_mask)
        # Every decoder layer reads the output of the last encoder layer.
        caches = [layer.start(x) for layer in self.decoder]
        return {"source_mask": source_mask, "written": source[:, :0], "caches": caches}

    def decode(self, previous: Tensor, state: State) -> Step:
        written = ops.concatenate([state["written"], previous], axis=1)
        new, total = ops.shape(previous)[1], ops.shape(written)[1]
        target_mask = look_ahead_mask(new, total) & padding_mask(written)

        x, caches = self.target_embedding(previous, first=total - new), []
        for layer, cache in zip(self.decoder, state["caches"], strict=True):
            x, cache, weights = layer(x, cache, target_mask, state["source_mask"])
            caches.append(cache)
        return Step(self.scorer(x), {**state, "written": written, "caches": caches}, weights)

    def get_config(self) -> dict[str, Any]:
        return {"arguments": list(self.arguments), "name": self.name}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        source_size, target_size, *sizes = config["arguments"]
        # The frequencies are only the bias' first values, which the saved weights replace.
        return cls(source_size, np.zeros(target_size), *sizes, name=config["name"])
