"""`EachWord` with a character CNN and a character BiLSTM inside."""

from pathlib import Path

import keras
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from keras import layers

from utils.layers import EachWord, MaskedConv1D, MaskedMaxPooling
from utils.text import pad
from utils.training.batching import batches

seeded = settings(derandomize=True, deadline=None, max_examples=25, database=None)
word = st.lists(st.integers(1, 3), min_size=1, max_size=4)  # few letters, so that words repeat
sentences = st.lists(st.lists(word, min_size=1, max_size=4), min_size=1, max_size=3)


def make_encoder(kind: str) -> keras.Model:
    keras.utils.set_random_seed(0)
    if kind == "cnn":
        body = [MaskedConv1D(4, 3), MaskedMaxPooling()]
    else:
        body = [layers.Bidirectional(layers.LSTM(2))]
    characters = keras.Input((None,), dtype="int32")
    return keras.Sequential([characters, layers.Embedding(4, 3, mask_zero=True), *body])


def on_sentences(encoder: keras.Model, *after: layers.Layer) -> keras.Model:
    return keras.Sequential([keras.Input((None, None), dtype="int32"), EachWord(encoder), *after])


@pytest.mark.parametrize("kind", ["cnn", "lstm"])
def test_each_word_gets_the_vector_it_has_alone(kind: str) -> None:
    encoder = make_encoder(kind)
    model = on_sentences(encoder)

    @seeded
    @given(sentences)
    @example([[[1]]])
    def check(batch: list[list[list[int]]]) -> None:
        vectors = model.predict_on_batch(pad([pad(sentence) for sentence in batch]))
        assert np.isfinite(vectors).all()
        for sentence, row in zip(batch, vectors, strict=True):
            alone = [encoder.predict_on_batch(np.array([spelling]))[0] for spelling in sentence]
            np.testing.assert_allclose(row[: len(sentence)], alone, atol=1e-6)

    check()


def test_padded_words_and_characters_change_no_loss_or_update() -> None:
    characters, tags = np.array([[[1, 2], [3, 0], [1, 2]]]), np.array([[1, 0, 1]])
    results = []
    for extra in (0, 2):
        model = on_sentences(make_encoder("cnn"), MaskedConv1D(2, 3, activation="softmax"))
        model.compile(keras.optimizers.SGD(1.0), "sparse_categorical_crossentropy")
        loss = model.train_on_batch(
            np.pad(characters, [(0, 0), (0, extra), (0, extra)]), np.pad(tags, [(0, 0), (0, extra)])
        )
        results.append([loss, *model.get_weights()])
    for plain, padded in zip(*results, strict=True):
        np.testing.assert_allclose(plain, padded, atol=1e-6)


@pytest.mark.parametrize("kind", ["cnn", "lstm"])
def test_trains_the_encoder_and_reloads(kind: str, tmp_path: Path) -> None:
    characters = [np.array([[1, 2], [3, 0]]), np.array([[3, 2, 1]])]
    encoder = make_encoder(kind)
    before = encoder.get_weights()[0]
    model = on_sentences(encoder, layers.Dense(2, activation="softmax"))
    model.compile("adam", "sparse_categorical_crossentropy")
    model.fit(batches(characters, [[0, 1], [1]], batch_size=1), shuffle=False, verbose=0)
    model.save(tmp_path / "model.keras")
    reloaded = keras.saving.load_model(tmp_path / "model.keras")

    assert not np.allclose(before, encoder.get_weights()[0])
    np.testing.assert_allclose(reloaded(pad(characters)), model(pad(characters)), atol=1e-6)
