"""Training and scoring one of the textbook's recipes."""

import math
import time
from typing import Any

import keras
import numpy as np
import pandas as pd
from keras import layers

from benchmarks.measuring import Side, peak_gb, timed
from benchmarks.recipes import RECIPES, Recipe
from utils import metrics, text, training

QUICK_STEPS = 100
QUICK_TOKENS = 1_000_000


class Task:
    """A corpus as the recipe sees it: every row padded to one length."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.corpus = recipe, recipe.load()
        train, validation = self.corpus.train, self.corpus.validation
        self.is_tagging = "tags" in train
        extra = max(0, round(recipe.held_out * (len(train) + len(validation))) - len(validation))
        self.train, self.held_out = train[extra:], pd.concat([validation, train[:extra]])
        self.vocabulary = text.Vocabulary.build(
            self._tokens(self.train), recipe.min_count, recipe.max_words
        )

    def model(self) -> keras.Model:
        recipe, classes = self.recipe, len(self.corpus.classes)
        ids = keras.Input((None,), dtype="int32")
        embedding = layers.Embedding(
            len(self.vocabulary), recipe.embedding, mask_zero=self.is_tagging
        )
        output, loss = (
            (layers.Dense(1, "sigmoid"), "binary_crossentropy")
            if classes == 2
            else (layers.Dense(classes, "softmax"), "sparse_categorical_crossentropy")
        )
        model = keras.Model(ids, output(recipe.body(embedding(ids))))
        model.compile(recipe.optimizer, loss, metrics=["accuracy"])
        return model

    def arrays(self, rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        side = "post" if self.is_tagging else "pre"
        labels = rows.get("label")
        if self.is_tagging:
            labels = keras.utils.pad_sequences(
                self.corpus.tag_ids(rows), self.recipe.length, padding=side
            )
        ids = keras.utils.pad_sequences(self._ids(rows), self.recipe.length, padding=side)
        return ids, np.asarray(labels)

    def score(self, model: keras.Model, rows: pd.DataFrame) -> float:
        if self.is_tagging:
            # Whole sentences, so that those over the recipe's length lose no entity.
            predicted = training.predict_tags(model, self._ids(rows), self.corpus.classes)
            return 100 * metrics.entity_scores(list(rows["tags"]), predicted).f1
        ids, labels = self.arrays(rows)
        predicted_labels = metrics.most_likely(training.predict(model, list(ids)))
        return metrics.accuracy(labels, predicted_labels).value

    def _ids(self, rows: pd.DataFrame) -> list[np.ndarray]:
        return self.vocabulary.encode_all(self._tokens(rows))

    def _tokens(self, rows: pd.DataFrame) -> list[list[str]]:
        if self.is_tagging:
            return list(rows["tokens"])
        return (text.corpus_morphemes if self.recipe.is_korean else text.corpus_words)(rows["text"])


class BestEpoch(keras.callbacks.Callback):
    """Scores each epoch on the lesson's validation rows, off the clock, and ends at the best."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.task, self.seconds = task, 0.0
        self.curve: list[tuple[float, float]] = []

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._start = time.perf_counter()

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self.seconds += time.perf_counter() - self._start
        score = self.task.score(self.model, self.task.corpus.validation)
        if all(score > earlier for _, earlier in self.curve):
            self._weights = self.model.get_weights()
        self.curve.append((self.seconds, score))

    def on_train_end(self, logs: Any = None) -> None:
        self.model.set_weights(self._weights)


def train(lesson: str, quick: bool) -> Side:
    recipe = RECIPES[lesson]
    task = Task(recipe)
    model, clock = task.model(), BestEpoch(task)
    (x, y), held_out = task.arrays(task.train), task.arrays(task.held_out)
    if quick:
        return Side(_extrapolate(model, recipe, x, y), peak_gb=peak_gb(), extrapolated=True)
    options = {"validation_data": held_out, "callbacks": [clock], "verbose": 0}
    model.fit(x, y, recipe.batch_size, recipe.epochs, **options)
    return Side(clock.seconds, task.score(model, task.corpus.test), peak_gb(), clock.curve)


def _extrapolate(model: keras.Model, recipe: Recipe, x: np.ndarray, y: np.ndarray) -> float:
    """From steps after the compiling one. Validation is left out, which favours the textbook."""
    size = recipe.batch_size
    # With the whole run's short last batch: without one, Keras compiles a quicker, fixed shape.
    steps, rest = min(QUICK_STEPS, QUICK_TOKENS // (size * recipe.length)), len(x) % size
    rows = min(len(x), size * steps + rest)
    model.fit(x[: 2 * size + rest], y[: 2 * size + rest], size, verbose=0)
    seconds, _ = timed(lambda: model.fit(x[:rows], y[:rows], size, verbose=0))
    return seconds / math.ceil(rows / size) * math.ceil(len(x) / size) * recipe.epochs
