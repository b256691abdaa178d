"""The textbook's six training recipes, in plain Keras."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import keras
from keras import layers

from utils import corpora

Tensor = Any


@dataclass(frozen=True, kw_only=True)
class Recipe:
    load: Callable[[], corpora.Corpus]
    is_korean: bool = False
    max_words: int | None = None
    min_count: int = 1
    length: int
    embedding: int
    body: Callable[[Tensor], Tensor]  # from the embeddings to just below the output layer
    optimizer: str = "adam"
    batch_size: int
    held_out: float = 0  # the share kept from training, if more than the corpus' validation part
    epochs: int


def recurrent(layer: type[layers.RNN]) -> Callable[[Tensor], Tensor]:
    return lambda vectors: layer(128)(vectors)


def convolutional(filters: int, *widths: int) -> Callable[[Tensor], Tensor]:
    def body(vectors: Tensor) -> Tensor:
        found = (layers.Conv1D(filters, width, activation="relu")(vectors) for width in widths)
        pooled = [layers.GlobalMaxPooling1D()(each) for each in found]
        return layers.Dense(128, "relu")(keras.ops.concatenate(pooled, axis=-1))

    return body


def bidirectional(vectors: Tensor) -> Tensor:
    return layers.Bidirectional(layers.LSTM(256, return_sequences=True))(vectors)


RECIPES = {
    "06": Recipe(
        load=corpora.load_nsmc,
        is_korean=True,
        min_count=3,
        length=30,
        embedding=100,
        body=recurrent(layers.LSTM),
        optimizer="rmsprop",
        batch_size=64,
        held_out=0.2,
        epochs=8,
    ),
    "05": Recipe(
        load=corpora.load_imdb,
        max_words=10_000,
        length=500,
        embedding=100,
        body=recurrent(layers.GRU),
        optimizer="rmsprop",
        batch_size=64,
        held_out=0.2,
        epochs=10,
    ),
    "08": Recipe(
        load=corpora.load_reuters,
        max_words=1000,
        length=100,
        embedding=128,
        body=recurrent(layers.LSTM),
        batch_size=128,
        epochs=25,
    ),
    "10": Recipe(
        load=corpora.load_imdb,
        max_words=10_000,
        length=200,
        embedding=256,
        body=convolutional(256, 3),
        batch_size=32,
        epochs=5,
    ),
    "12": Recipe(
        load=corpora.load_nsmc,
        is_korean=True,
        min_count=3,
        length=30,
        embedding=128,
        body=convolutional(128, 3, 4, 5),
        batch_size=64,
        epochs=7,
    ),
    "17": Recipe(
        load=corpora.load_conll,
        min_count=2,
        length=70,
        embedding=128,
        body=bidirectional,
        batch_size=128,
        epochs=8,
    ),
}
