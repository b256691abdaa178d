"""Batches of examples of similar length, so that little time goes into padding."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from utils import settings
from utils.errors import CourseError
from utils.text import pad

# One sequence an example, or a dict of such columns for a model with several inputs.
Inputs = Sequence[Any] | Mapping[str, Sequence[Any]]

LENGTH_JITTER = 0.1
TOKENS_PER_PREDICTION = 16_384


def batches(inputs: Inputs, labels: Any, batch_size: int, shuffle: bool = True) -> tf.data.Dataset:
    """Zero-padded `(inputs, labels)` batches for `model.fit`, dealt afresh in every epoch.

    Labels are a number or a vector for each example, or a list of tag sequences.
    """
    if batch_size < 1:
        raise CourseError("배치 크기는 1 이상이어야 합니다.")
    columns = (_as_columns(inputs), labels if isinstance(labels, list) else np.asarray(labels))
    lengths = _lengths(inputs)
    if len(lengths) != len(labels) or not len(labels):
        raise CourseError(
            f"입력은 {len(lengths):,}개, 레이블은 {len(labels):,}개입니다. "
            "같은 행에서 하나 이상씩 골라 주세요."
        )
    if np.ndim(columns[1][0]) == 0:
        columns = (columns[0], np.asarray(labels))
    elif isinstance(labels, list) and (unequal := lengths != _lengths(labels)).any():
        # Padding would hide it, and the model would learn tag 0 for the words left over.
        raise CourseError(f"{unequal.argmax() + 1}번째 문장은 단어 수와 태그 수가 다릅니다.")
    random = np.random.default_rng(settings.seed())
    starts = np.arange(0, len(lengths), batch_size)

    def epoch() -> Iterator[Any]:
        # Jitter lets neighbouring lengths mix, so an example meets new batch mates each epoch.
        jitter = random.uniform(1, 1 + LENGTH_JITTER, len(lengths)) if shuffle else 1
        order = np.argsort(lengths * jitter, kind="stable")
        for start in random.permutation(starts) if shuffle else starts:
            yield tuple(_take(column, order[start : start + batch_size]) for column in columns)

    # Keras would guess the shapes from the first batches and fix a length that they share.
    signature = tuple(_signature(column, int(lengths.argmax())) for column in columns)
    dataset = tf.data.Dataset.from_generator(epoch, output_signature=signature)
    return dataset.apply(tf.data.experimental.assert_cardinality(len(starts))).prefetch(2)


def predict(model: keras.Model, inputs: Inputs) -> np.ndarray:
    """The model's output for each example, in the order given."""
    return np.stack(_outputs(model, inputs))


def predict_steps(model: keras.Model, inputs: Inputs) -> list[np.ndarray]:
    """A many-to-many model's outputs for each example, without those of the padding."""
    outputs = _outputs(model, inputs)
    return [output[:length] for output, length in zip(outputs, _lengths(inputs), strict=True)]


def _outputs(model: keras.Model, inputs: Inputs) -> list[np.ndarray]:
    columns = _as_columns(inputs)
    # The longest column counts: a short first text may come with a long second one.
    parts = columns.values() if isinstance(columns, dict) else [columns]
    lengths = np.max([_lengths(part) for part in parts], axis=0)
    waiting = np.argsort(-lengths, kind="stable")
    outputs: dict[int, np.ndarray] = {}
    while len(waiting):
        # A budget of tokens, not rows, keeps memory level when one text is very long.
        count = max(1, TOKENS_PER_PREDICTION // max(1, lengths[waiting[0]]))
        rows, waiting = waiting[:count], waiting[count:]
        outputs.update(zip(rows, model.predict_on_batch(_take(columns, rows)), strict=True))
    return [outputs[row] for row in range(len(lengths))]


def _as_columns(inputs: Inputs) -> Any:
    if isinstance(inputs, Mapping):
        return {name: list(column) for name, column in inputs.items()}
    return list(inputs)


def _lengths(inputs: Inputs) -> np.ndarray:
    first_column = next(iter(inputs.values())) if isinstance(inputs, Mapping) else inputs
    return np.array([len(example) for example in first_column], dtype=np.int64)


def _take(column: Any, rows: Sequence[int] | np.ndarray) -> Any:
    if isinstance(column, dict):
        return {name: _take(part, rows) for name, part in column.items()}
    return column[rows] if isinstance(column, np.ndarray) else pad([column[row] for row in rows])


def _signature(column: Any, row: int) -> Any:
    if isinstance(column, dict):
        return {name: _signature(part, row) for name, part in column.items()}
    batch = _take(column, [row])
    shape = batch.shape[1:] if isinstance(column, np.ndarray) else [None] * (batch.ndim - 1)
    return tf.TensorSpec((None, *shape), batch.dtype)
