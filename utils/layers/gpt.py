"""GPT-2: a Transformer decoder with no encoder to attend to, and the norm before each sublayer."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import layers, ops

from utils.layers.attention import MultiHeadAttention, look_ahead_mask
from utils.layers.bert import small_embedding, train_top
from utils.layers.seq2seq import Seq2Seq, State, Step, Tensor
from utils.layers.transformer import FeedForward

NO_TOKEN = -1  # GPT-2 has no padding token: its id 0 is "!"


@keras.saving.register_keras_serializable("dlnlp")
class GptBlock(layers.Layer):
    def __init__(
        self,
        d_model: int,
        num_heads: int,
        d_ff: int,
        dropout: float,
        epsilon: float,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.norms = [layers.LayerNormalization(epsilon=epsilon) for _ in range(2)]
        self.attention = MultiHeadAttention(d_model, num_heads)
        self.feed_forward = FeedForward(d_model, d_ff, tanh_gelu)
        self.dropout = layers.Dropout(dropout)

    def call(self, x: Tensor, cache: list[Tensor], allowed: Tensor) -> tuple[Tensor, list[Tensor]]:
        normed = self.norms[0](x)
        new = self.attention.keys_and_values(normed)
        cache = [ops.concatenate(pair, axis=2) for pair in zip(cache, new, strict=True)]
        attended, _ = self.attention(normed, *cache, allowed)
        x = x + self.dropout(attended)
        return x + self.dropout(self.feed_forward(self.norms[1](x))), cache


@keras.saving.register_keras_serializable("dlnlp")
def tanh_gelu(x: Tensor) -> Tensor:
    return ops.gelu(x, approximate=True)


@keras.saving.register_keras_serializable("dlnlp")
class GptDecoder(layers.Layer):
    """A dict of `token_ids` and `attention_mask` to one vector a token."""

    def __init__(
        self,
        vocabulary_size: int,
        d_model: int,
        num_layers: int,
        num_heads: int,
        d_ff: int,
        max_positions: int = 1024,
        dropout: float = 0.1,
        epsilon: float = 1e-5,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.d_model, self.num_heads = d_model, num_heads
        self.token = small_embedding(vocabulary_size, d_model)
        self.position = small_embedding(max_positions, d_model)
        sizes = (d_model, num_heads, d_ff, dropout, epsilon)
        self.blocks = [GptBlock(*sizes) for _ in range(num_layers)]
        self.norm = layers.LayerNormalization(epsilon=epsilon)

    def build(self, _: Any = None) -> None:
        self.call(dict.fromkeys(("token_ids", "attention_mask"), ops.zeros((1, 2), "int32")))

    def start(self, batch_size: Tensor) -> State:
        """The state before any token: an empty key-value cache for each block."""
        empty = ops.zeros((batch_size, self.num_heads, 0, self.d_model // self.num_heads))
        caches = [[empty, empty] for _ in self.blocks]
        return {"is_token": ops.zeros((batch_size, 0), "bool"), "caches": caches}

    def read(self, ids: Tensor, is_token: Tensor, state: State) -> tuple[Tensor, State]:
        """Go on from a state. Padding, wherever it stands, takes up no position."""
        is_token = ops.concatenate([state["is_token"], ops.cast(is_token, "bool")], axis=1)
        new, total = ops.shape(ids)[1], ops.shape(is_token)[1]
        positions = ops.cumsum(ops.cast(is_token, "int32"), axis=1)[:, total - new :] - 1
        allowed = look_ahead_mask(new, total) & is_token[:, None, :]

        x, caches = self.token(ops.maximum(ids, 0)) + self.position(ops.maximum(positions, 0)), []
        for block, cache in zip(self.blocks, state["caches"], strict=True):
            x, cache = block(x, cache, allowed)
            caches.append(cache)
        return self.norm(x), {"is_token": is_token, "caches": caches}

    def logits(self, vectors: Tensor) -> Tensor:
        """A score for every next token. The output matrix is the token embedding itself."""
        return ops.einsum("...d,vd->...v", vectors, self.token.embeddings)

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> Tensor:
        ids = inputs["token_ids"]
        return self.read(ids, inputs["attention_mask"], self.start(ops.shape(ids)[0]))[0]

    def compute_output_spec(self, inputs: dict[str, Tensor], training: bool = False) -> Tensor:
        return keras.KerasTensor((*inputs["token_ids"].shape, self.d_model))

    def train_top(self, count: int) -> None:
        """Let only the top `count` blocks learn. The embeddings never do."""
        train_top(self.blocks, count)
        self.norm.trainable = count > 0
        self.token.trainable = self.position.trainable = False


@keras.saving.register_keras_serializable("dlnlp")
class LastToken(layers.Layer):
    """The vector of each text's last real token, the only one that has seen the whole text."""

    def call(self, vectors: Tensor, attention_mask: Tensor) -> Tensor:
        last = ops.one_hot(ops.sum(attention_mask, axis=1) - 1, ops.shape(vectors)[1])
        return ops.einsum("bt,btd->bd", last, vectors)


class GptWriter(Seq2Seq):
    """GPT as the decoding module sees it: the prompt is the source, its last token the start."""

    never_written = ()

    def __init__(self, decoder: GptDecoder, end_id: int) -> None:
        super().__init__()
        self.decoder, self.end_id = decoder, end_id

    def prepare(self, sources: Sequence[Any]) -> tuple[np.ndarray, np.ndarray]:
        width = max(2, *map(len, sources))
        rows = np.array([[NO_TOKEN] * (width - len(ids)) + list(ids) for ids in sources], np.int32)
        return rows[:, :-1], rows[:, -1]

    def encode(self, source: Tensor) -> State:
        empty = self.decoder.start(ops.shape(source)[0])
        return self.decoder.read(source, source != NO_TOKEN, empty)[1]

    def decode(self, previous: Tensor, state: State) -> Step:
        vectors, state = self.decoder.read(previous, previous != NO_TOKEN, state)
        return Step(self.decoder.logits(vectors), state)
