"""FastLSTM and FastGRU against Keras' own layers: outputs, states and every gradient."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers

from utils.layers import FastGRU, FastLSTM

every_cell = pytest.mark.parametrize(
    ("ours", "theirs"), [(FastLSTM, layers.LSTM), (FastGRU, layers.GRU)], ids=["lstm", "gru"]
)
# Whole, padded at the end, padded at the front and in the middle, and empty.
MASK = np.array([[1, 1, 1, 1], [1, 1, 0, 0], [0, 1, 0, 1], [0, 0, 0, 0]], dtype=bool)


def random(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype("float32")


def results(layer, mask, state_count=0, compiled=False):
    layer.build((None, None, 2))
    layer.set_weights([random(*weight.shape) for weight in layer.weights])

    def run(x, state):
        with tf.GradientTape() as tape:
            tape.watch([x, state])
            outputs = tf.nest.flatten(layer(x, initial_state=state or None, mask=mask))
            loss = sum(tf.reduce_sum(tf.sin(n + output)) for n, output in enumerate(outputs))
        return [*outputs, *tape.gradient(loss, [x, *state, *layer.trainable_variables])]

    if compiled:
        signature = [tf.TensorSpec((None, None, 2)), [tf.TensorSpec((None, 3))] * state_count]
        run = tf.function(run, input_signature=signature)
    return run(
        tf.constant(random(4, 4, 2)), [tf.constant(random(4, 3) + n) for n in range(state_count)]
    )


def assert_same(found, expected):
    for one, other in zip(found, expected, strict=True):
        np.testing.assert_allclose(one, other, atol=1e-4)


@every_cell
@pytest.mark.parametrize("mask", [tf.constant(MASK), None], ids=["masked", "whole"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"return_sequences": True, "return_state": True},
        {"return_sequences": True, "go_backwards": True, "zero_output_for_mask": True},
        {"activation": "relu"},
        {"use_bias": False},
    ],
    ids=str,
)
def test_equal_to_keras_from_a_given_state(ours, theirs, mask, options):
    count = 2 if theirs is layers.LSTM else 1
    assert_same(*(results(kind(3, **options), mask, count) for kind in (ours, theirs)))


@every_cell
@pytest.mark.parametrize("return_sequences", [False, True])
def test_equal_to_keras_in_both_directions_when_compiled(ours, theirs, return_sequences):
    found, expected = (
        results(
            layers.Bidirectional(kind(3, return_sequences=return_sequences)),
            tf.constant(MASK),
            compiled=True,
        )
        for kind in (ours, theirs)
    )
    assert_same(found, expected)


@every_cell
def test_a_saved_model_comes_back(ours, theirs, tmp_path):
    model = keras.Sequential([keras.Input((None, 2)), layers.Bidirectional(ours(3))])
    model.save(tmp_path / "model.keras")
    again, x = keras.saving.load_model(tmp_path / "model.keras"), random(4, 4, 2)
    assert type(again.layers[0].forward_layer) is ours
    np.testing.assert_array_equal(again(x), model(x))
