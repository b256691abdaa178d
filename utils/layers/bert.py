"""BERT: three embeddings under a stack of the Transformer's encoder layers, and its two heads."""

from typing import Any

import keras
from keras import layers, ops

from utils.errors import CourseError
from utils.layers.transformer import EncoderLayer

Tensor = Any

BERT_INPUTS = ("token_ids", "segment_ids", "attention_mask")


def small_embedding(rows: int, d_model: int) -> layers.Embedding:
    return layers.Embedding(rows, d_model, keras.initializers.RandomNormal(stddev=0.02))


def train_top(blocks: list[layers.Layer], count: int) -> None:
    if not 0 <= count <= len(blocks):
        raise CourseError(f"훈련할 층의 수는 0부터 {len(blocks)}까지의 정수로 정하세요.")
    for depth, block in enumerate(reversed(blocks)):
        block.trainable = depth < count


@keras.saving.register_keras_serializable("dlnlp")
class BertEncoder(layers.Layer):
    """A dict of `BERT_INPUTS`, each (batch, tokens), to one vector a token."""

    def __init__(
        self,
        vocabulary_size: int,
        d_model: int,
        num_layers: int,
        num_heads: int,
        d_ff: int,
        max_positions: int = 512,
        segments: int = 2,
        dropout: float = 0.1,
        epsilon: float = 1e-12,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.d_model, self.num_heads, self.d_ff = d_model, num_heads, d_ff
        self.token = small_embedding(vocabulary_size, d_model)
        self.position = small_embedding(max_positions, d_model)
        self.segment = small_embedding(segments, d_model)
        self.norm = layers.LayerNormalization(epsilon=epsilon)
        self.dropout = layers.Dropout(dropout)
        self.blocks = [
            EncoderLayer(d_model, num_heads, d_ff, dropout, "gelu", epsilon)
            for _ in range(num_layers)
        ]

    def build(self, _: Any = None) -> None:
        self.look(dict.fromkeys(BERT_INPUTS, ops.zeros((1, 2), "int32")))

    def embed(self, token_ids: Tensor, segment_ids: Tensor) -> Tensor:
        positions = ops.arange(ops.shape(token_ids)[1])
        summed = self.token(token_ids) + self.position(positions) + self.segment(segment_ids)
        return self.dropout(self.norm(summed))

    def look(self, inputs: dict[str, Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        """The vectors after the embeddings and after each layer, and each layer's attention."""
        allowed = ops.cast(inputs["attention_mask"], "bool")[:, None, :]
        states, attention = [self.embed(inputs["token_ids"], inputs["segment_ids"])], []
        for block in self.blocks:
            x, weights = block(states[-1], allowed)
            states.append(x)
            attention.append(weights)
        return states, attention

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> Tensor:
        return self.look(inputs)[0][-1]

    def compute_output_spec(self, inputs: dict[str, Tensor], training: bool = False) -> Tensor:
        return keras.KerasTensor((*inputs["token_ids"].shape, self.d_model))

    def train_top(self, count: int) -> None:
        """Let only the top `count` layers learn. The huge table of tokens never does."""
        train_top(self.blocks, count)
        for part in (self.position, self.segment, self.norm):
            part.trainable = count == len(self.blocks)
        self.token.trainable = False


@keras.saving.register_keras_serializable("dlnlp")
class MaskedWordHead(layers.Layer):
    """Vectors to a logit for every token. The output matrix is the token embedding itself."""

    def __init__(
        self, vocabulary_size: int, d_model: int, epsilon: float = 1e-12, **options: Any
    ) -> None:
        super().__init__(**options)
        self.transform = layers.Dense(d_model, "gelu")
        self.norm = layers.LayerNormalization(epsilon=epsilon)
        self.bias = self.add_weight(shape=(vocabulary_size,), initializer="zeros")
        for part in (self.transform, self.norm):
            part.build((None, d_model))

    def call(self, vectors: Tensor, token_table: Tensor) -> Tensor:
        moved = self.norm(self.transform(vectors))
        # As one flat matrix: with a batch axis, the table's gradient is made once for each row.
        flat = ops.einsum("nd,vd->nv", ops.reshape(moved, (-1, moved.shape[-1])), token_table)
        return ops.reshape(flat + self.bias, (*ops.shape(vectors)[:-1], self.bias.shape[0]))


def next_sentence_head(d_model: int) -> keras.Sequential:
    """[CLS]'s vector to two logits: the second text follows the first, or was drawn at random."""
    return keras.Sequential(
        [keras.Input((d_model,)), layers.Dense(d_model, "tanh"), layers.Dense(2)]
    )


def bert_inputs(prefix: str = "") -> dict[str, keras.KerasTensor]:
    """The three `keras.Input`s of a model that is built on a `BertEncoder`."""
    return {name: keras.Input((None,), dtype="int32", name=prefix + name) for name in BERT_INPUTS}
