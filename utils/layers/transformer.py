"""The Transformer's layers, post-norm as in the paper. With GELU, the encoder's is BERT's too."""

from typing import Any

import keras
from keras import layers, ops

from utils.arithmetic import positional_encoding
from utils.layers.attention import MultiHeadAttention, sublayer_output

Tensor = Any
Cache = dict[str, list[Tensor]]

MAX_POSITIONS = 1024


@keras.saving.register_keras_serializable("dlnlp")
class PositionalEmbedding(layers.Layer):
    """Token ids to embeddings plus the encodings of their positions, which count from `first`."""

    def __init__(self, vocabulary_size: int, d_model: int, dropout: float = 0, **options: Any):
        super().__init__(**options)
        self.d_model = d_model
        small = keras.initializers.RandomNormal(stddev=0.5 * d_model**-0.5)
        self.embedding = layers.Embedding(vocabulary_size, d_model, embeddings_initializer=small)
        self.encodings = positional_encoding(MAX_POSITIONS, d_model).astype("float32")
        self.dropout = layers.Dropout(dropout)

    def call(self, ids: Tensor, first: Tensor = 0) -> Tensor:
        positions = first + ops.arange(ops.shape(ids)[1])
        vectors = self.embedding(ids) * self.d_model**0.5
        return self.dropout(vectors + ops.take(self.encodings, positions, axis=0))


@keras.saving.register_keras_serializable("dlnlp")
class FeedForward(layers.Layer):
    """Two dense layers, applied to each position by itself."""

    def __init__(self, d_model: int, d_ff: int, activation: Any = "relu", **options: Any) -> None:
        super().__init__(**options)
        self.widen, self.narrow = layers.Dense(d_ff, activation), sublayer_output(d_model)

    def call(self, x: Tensor) -> Tensor:
        return self.narrow(self.widen(x))


@keras.saving.register_keras_serializable("dlnlp")
class AddAndNorm(layers.Layer):
    """LayerNorm(x + Sublayer(x))."""

    def __init__(self, dropout: float = 0, epsilon: float = 1e-6, **options: Any) -> None:
        super().__init__(**options)
        self.dropout, self.norm = (
            layers.Dropout(dropout),
            layers.LayerNormalization(epsilon=epsilon),
        )

    def call(self, x: Tensor, sublayer_output: Tensor) -> Tensor:
        return self.norm(x + self.dropout(sublayer_output))


@keras.saving.register_keras_serializable("dlnlp")
class EncoderLayer(layers.Layer):
    """Self-attention, then the feed-forward network. Also returns the attention weights."""

    def __init__(
        self,
        d_model: int,
        num_heads: int,
        d_ff: int,
        dropout: float = 0,
        activation: str = "relu",
        epsilon: float = 1e-6,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.attention = MultiHeadAttention(d_model, num_heads)
        self.after_attention = AddAndNorm(dropout, epsilon)
        self.feed_forward = FeedForward(d_model, d_ff, activation)
        self.after_feed_forward = AddAndNorm(dropout, epsilon)

    def call(self, x: Tensor, allowed: Tensor) -> tuple[Tensor, Tensor]:
        attended, weights = self.attention(x, *self.attention.keys_and_values(x), allowed)
        x = self.after_attention(x, attended)
        return self.after_feed_forward(x, self.feed_forward(x)), weights


@keras.saving.register_keras_serializable("dlnlp")
class DecoderLayer(layers.Layer):
    """Masked self-attention, encoder-decoder attention, then the feed-forward network."""

    def __init__(
        self, d_model: int, num_heads: int, d_ff: int, dropout: float = 0, **options: Any
    ) -> None:
        super().__init__(**options)
        self.self_attention = MultiHeadAttention(d_model, num_heads)
        self.cross_attention = MultiHeadAttention(d_model, num_heads)
        self.feed_forward = FeedForward(d_model, d_ff)
        self.add_and_norm = [AddAndNorm(dropout) for _ in range(3)]

    def start(self, encoded: Tensor) -> Cache:
        """The keys and values of the encoder's output, and of no target token as yet."""
        source = self.cross_attention.keys_and_values(encoded)
        return {"source": source, "target": [each[:, :, :0] for each in source]}

    def call(
        self, x: Tensor, cache: Cache, target_allowed: Tensor, source_allowed: Tensor
    ) -> tuple[Tensor, Cache, Tensor]:
        new = self.self_attention.keys_and_values(x)
        target = [ops.concatenate(pair, axis=2) for pair in zip(cache["target"], new, strict=True)]

        attended, _ = self.self_attention(x, *target, target_allowed)
        x = self.add_and_norm[0](x, attended)
        attended, weights = self.cross_attention(x, *cache["source"], source_allowed)
        x = self.add_and_norm[1](x, attended)
        x = self.add_and_norm[2](x, self.feed_forward(x))
        return x, {**cache, "target": target}, weights
