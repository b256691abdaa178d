"""The whole Transformer: lesson 29 teaches it and lesson 30 uses it again."""

from typing import Any, Self

import keras
from keras import ops

from utils.layers.attention import look_ahead_mask, padding_mask
from utils.layers.seq2seq import Seq2Seq, State, Step, Tensor
from utils.layers.transformer import DecoderLayer, EncoderLayer, PositionalEmbedding


@keras.saving.register_keras_serializable("dlnlp")
class Transformer(Seq2Seq):
    def __init__(
        self,
        source_size: int,
        target_size: int,
        d_model: int,
        num_layers: int,
        num_heads: int,
        d_ff: int,
        dropout: float,
        **options: Any,
    ) -> None:
        super().__init__(**options)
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
        # As in the paper, the output layer's weights are the target's embedding table.
        logits = ops.matmul(x, ops.transpose(self.target_embedding.embedding.embeddings))
        return Step(logits, {**state, "written": written, "caches": caches}, weights)

    def get_config(self) -> dict[str, Any]:
        return {"arguments": list(self.arguments), "name": self.name}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(*config["arguments"], name=config["name"])
