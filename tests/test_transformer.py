"""Attention against Keras, and what the masks promise."""

import keras
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from utils import layers, training
from utils.errors import CourseError


@pytest.fixture(scope="module")
def model():
    keras.utils.set_random_seed(0)
    return layers.Transformer(
        9, np.zeros(9), d_model=8, num_layers=2, num_heads=2, d_ff=16, dropout=0.5
    )


def logits(model, source, previous, **options):
    return np.array(model({"source": np.array(source), "previous": np.array(previous)}, **options))


@settings(max_examples=15)
@given(st.sampled_from([1, 2, 4]), st.integers(1, 4), st.integers(1, 5), st.integers(0, 99))
def test_attention_equals_keras(heads, query_count, key_count, seed):
    random = np.random.default_rng(seed)
    x, memory = (random.normal(size=(2, n, 8)).astype("float32") for n in (query_count, key_count))
    allowed = (random.random((2, query_count, key_count)) < 0.6) | (np.arange(key_count) == 0)
    ours, theirs = (
        layers.MultiHeadAttention(8, heads),
        keras.layers.MultiHeadAttention(heads, 8 // heads),
    )
    theirs.build(x.shape, memory.shape)
    for mine, other in zip(ours.weights, theirs.weights, strict=True):
        mine.assign(random.normal(size=mine.shape) / 2)
        other.assign(np.reshape(mine.numpy(), other.shape))

    expected = theirs(x, memory, attention_mask=allowed, return_attention_scores=True)
    for got, wanted in zip(ours(x, *ours.keys_and_values(memory), allowed), expected, strict=True):
        np.testing.assert_allclose(got, wanted, atol=1e-4)


def test_a_later_token_changes_nothing_earlier(model):
    one, other = (logits(model, [[4, 5]], [[2, 6, last, 7]]) for last in (4, 8))
    np.testing.assert_allclose(one[:, :2], other[:, :2], atol=1e-6)
    assert not np.allclose(one[:, 3], other[:, 3], atol=1e-3)


def test_padding_changes_no_output_or_loss(model):
    plain, padded = logits(model, [[4, 5]], [[2, 6]]), logits(model, [[4, 5, 0, 0]], [[2, 6, 0]])
    np.testing.assert_allclose(plain, padded[:, :2], atol=1e-5)
    assert float(layers.token_loss(np.array([[6, 3]]), plain)) == pytest.approx(
        float(layers.token_loss(np.array([[6, 3, 0]]), padded)), abs=1e-5
    )


def test_cached_steps_equal_one_pass(model):
    source, previous = np.array([[4, 5, 6], [7, 0, 0]]), np.array([[2, 6, 7, 8], [2, 4, 4, 5]])
    state, pieces = model.encode(source), []
    for start, end in [(0, 1), (1, 3), (3, 4)]:
        step = model.decode(previous[:, start:end], state)
        state = step.state
        pieces.append(step.logits)
    np.testing.assert_allclose(np.hstack(pieces), logits(model, source, previous), atol=1e-5)


def test_dropout_acts_in_training_only(model):
    runs = [logits(model, [[4]], [[2]], training=flag) for flag in (False, False, True)]
    assert np.array_equal(runs[0], runs[1]) and not np.allclose(runs[0], runs[2])


def test_saves_and_reloads(model, tmp_path):
    expected = logits(model, [[4, 5]], [[2, 6]])
    model.save(tmp_path / "model.keras")
    reloaded = keras.saving.load_model(tmp_path / "model.keras")
    np.testing.assert_allclose(logits(reloaded, [[4, 5]], [[2, 6]]), expected, atol=1e-6)


def test_an_encoder_layer_has_the_weights_of_one_of_bert_base():
    layer = layers.EncoderLayer(768, 12, 3072, activation="gelu", epsilon=1e-12)
    layer(np.zeros((1, 2, 768), "float32"), np.ones((1, 1, 2), bool))
    assert (len(layer.weights), layer.count_params()) == (16, 7_087_872)


def test_heads_must_divide_the_width():
    with pytest.raises(CourseError, match="배수"):
        layers.MultiHeadAttention(10, 4)


def test_the_rate_peaks_at_the_end_of_the_warm_up_and_can_fade_out():
    steps = np.arange(10_000)
    paper, faded = (np.array(training.WarmUpSchedule(512, 4000, n)(steps)) for n in (None, 10_000))
    assert paper.argmax() == 3_999 and paper.max() == pytest.approx(6.988e-4, rel=1e-3)
    assert np.array_equal(paper[:5_000], faded[:5_000]) and faded[-1] == 0
