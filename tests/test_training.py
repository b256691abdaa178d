"""Batches and predictions, and that padding changes nothing in any kind of model."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers

from utils import corpora, text, training
from utils.errors import CourseError
from utils.layers import (
    CRF,
    MaskedAveragePooling,
    MaskedConv1D,
    MaskedMaxPooling,
    WordDropout,
    crf_loss,
)

CLASSIFIERS = {
    "rnn": lambda: [layers.SimpleRNN(3)],
    "gru": lambda: [layers.GRU(3)],
    "lstm": lambda: [layers.LSTM(3)],
    "bilstm": lambda: [layers.Bidirectional(layers.LSTM(3))],
    "gru max": lambda: [layers.GRU(3, return_sequences=True), MaskedMaxPooling()],
    "cnn max": lambda: [MaskedConv1D(3, 4, bias_initializer="ones"), MaskedMaxPooling()],
    "cnn mean": lambda: [MaskedConv1D(3, 3, bias_initializer="ones"), MaskedAveragePooling()],
}
SENTENCES = [[2, 3, 4, 5], [6], [], [7, 2]]


def build(*body):
    embedding = layers.Embedding(8, 4, mask_zero=True, embeddings_initializer="he_normal")
    front = [keras.Input((None,), dtype="int32"), WordDropout(0), embedding]
    return keras.Sequential([*front, layers.SpatialDropout1D(0), *body])


def classifier(kind):
    keras.utils.set_random_seed(0)
    model = build(*CLASSIFIERS[kind](), layers.Dense(1, activation="sigmoid"))
    model.compile(keras.optimizers.SGD(1.0), "binary_crossentropy", metrics=["accuracy"])
    return model


def tagger(kind):
    keras.utils.set_random_seed(0)
    head = [layers.Dense(3), CRF()] if kind == "crf" else [layers.Dense(3, activation="softmax")]
    model = build(layers.Bidirectional(layers.LSTM(3, return_sequences=True)), *head)
    if kind == "crf":
        model.compile(keras.optimizers.SGD(1.0), crf_loss)
    else:
        model.compile(keras.optimizers.SGD(1.0), "sparse_categorical_crossentropy", metrics=["acc"])
    return model


def widened(array, extra):
    return np.pad(array, [(0, 0), (0, extra)])


def step(model, x, y):
    model.run_eagerly = True  # tracing would take far longer than the one step
    return [model.train_on_batch(x, y), *model.get_weights()]


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_padding_changes_no_classifier_loss_or_update(kind):
    x, y = text.pad(SENTENCES), np.array([1, 0, 1, 0])
    plain, padded = (step(classifier(kind), widened(x, extra), y) for extra in (0, 5))
    for before, after in zip(plain, padded, strict=True):
        assert np.isfinite(before).all()
        np.testing.assert_allclose(before, after, atol=1e-5)


@pytest.mark.parametrize("kind", ["softmax", "crf"])
def test_padding_changes_no_tagger_loss_score_or_update(kind):
    x, y = text.pad([[2, 3, 4], [5]]), text.pad([[1, 2, 0], [2]])
    plain, padded = (step(tagger(kind), widened(x, n), widened(y, n)) for n in (0, 5))
    for before, after in zip(plain, padded, strict=True):
        np.testing.assert_allclose(before, after, atol=1e-5)


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_a_prediction_is_the_same_alone_and_in_a_batch(kind):
    model, sentences = classifier(kind), [*SENTENCES, [1] * 300]
    together = training.predict(model, sentences)
    alone = [training.predict(model, [sentence])[0] for sentence in sentences]
    assert np.isfinite(together).all()
    np.testing.assert_allclose(together, alone, atol=1e-5)


@pytest.mark.parametrize("kind", ["softmax", "crf"])
def test_tags_are_the_same_alone_and_in_a_batch(kind):
    model = tagger(kind)
    together = training.predict_tags(model, SENTENCES, "OBI")
    assert list(map(len, together)) == list(map(len, SENTENCES))
    assert together == [training.predict_tags(model, [each], "OBI")[0] for each in SENTENCES]


class DenseAdam(keras.optimizers.Adam):
    def apply(self, gradients, variables):
        return super().apply(list(map(tf.convert_to_tensor, gradients)), variables)


@pytest.mark.parametrize(
    "options",
    [{}, {"beta_2": 0.9, "global_clipnorm": 0.05, "weight_decay": 0.5}, {"amsgrad": True}],
    ids=str,
)
def test_our_adam_trains_as_keras_does_and_is_saved_with_the_model(options, tmp_path):
    def trained(optimizer):
        model = classifier("cnn mean")
        model.compile(optimizer(training.warm_cosine(0.1, 6), **options), "binary_crossentropy")
        # Repeated ids, whose embedding gradients must be summed before they are squared.
        batches = training.batches([[2, 2, 3], [4, 2], [5], [3, 3]], [0, 1, 1, 0], 2)
        model.fit(batches, epochs=3, verbose=0)
        return model

    ours, reference = trained(training.Adam), trained(DenseAdam)
    assert not np.allclose(ours.get_weights()[0], classifier("cnn mean").get_weights()[0])
    for found, expected in zip(ours.get_weights(), reference.get_weights(), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-4)
    ours.save(tmp_path / "model.keras")
    assert keras.saving.load_model(tmp_path / "model.keras").optimizer.iterations == 6


def test_ten_thousand_words_get_a_prediction():
    assert 0 < training.predict(classifier("lstm"), [[2, 3] * 5_000])[0, 0] < 1


def test_each_epoch_deals_every_row_once_with_its_label_and_little_padding():
    lengths = np.random.default_rng(0).integers(1, 60, 500)
    dataset = training.batches([[row + 1] * n for row, n in enumerate(lengths)], range(500), 16)
    orders = []
    for _ in range(2):
        dealt = list(dataset.as_numpy_iterator())
        assert len(dealt) == len(dataset) and sum(x.size for x, _ in dealt) < 1.15 * lengths.sum()
        assert all((x[:, 0] == y + 1).all() for x, y in dealt)
        assert all((np.count_nonzero(x, axis=1) == lengths[y]).all() for x, y in dealt)
        orders.append(np.concatenate([y for _, y in dealt]).tolist())
    assert sorted(orders[0]) == sorted(orders[1]) == list(range(500)) and orders[0] != orders[1]


def test_fit_survives_first_batches_of_one_length():
    dataset = training.batches([[2, 3]] * 8 + [[2, 3, 4]], [0] * 9, 2, shuffle=False)
    progress = training.Progress(print_epochs=False)
    history = classifier("cnn max").fit(dataset, epochs=2, callbacks=[progress], verbose=0).history
    assert len(progress.step_losses) == 10 and progress.seconds > 0
    assert [epoch["loss"] for epoch in progress.epochs] == history["loss"]


@pytest.mark.parametrize(("labels", "size"), [([0], 2), ([0, 1], 0)])
def test_mismatched_labels_and_empty_batches_are_refused(labels, size):
    with pytest.raises(CourseError):
        training.batches([[2], [3]], labels, size)


def test_tags_of_another_length_than_their_sentence_are_refused():
    with pytest.raises(CourseError, match="2번째"):
        training.batches([[2, 3], [4, 5]], [[0, 1], [1]], 2)


def test_word_dropout_hides_tokens_only_in_training_and_never_padding():
    ids, layer = np.tile([5, 0], (2_000, 1)), WordDropout(0.25)
    dropped = np.array(layer(ids, training=True))
    assert np.mean(dropped[:, 0] == text.UNKNOWN_ID) == pytest.approx(0.25, abs=0.04)
    assert not dropped[:, 1].any() and np.array_equal(layer(ids), ids)


@pytest.mark.parametrize("kind", ["cnn max", "cnn mean"])
def test_our_layers_save_and_reload(kind, tmp_path):
    model, x = classifier(kind), text.pad(SENTENCES)
    model.save(tmp_path / "model.keras")
    np.testing.assert_allclose(keras.saving.load_model(tmp_path / "model.keras")(x), model(x))


def test_validation_f1_reaches_the_callbacks_after_it():
    news = corpora.load_conll()
    # A model that is handed the answers: token id i + 1 scores tag i.
    x = [np.add(ids, 1) for ids in news.tag_ids(news.validation)]
    answers = layers.Embedding(10, 9, mask_zero=True, weights=[np.eye(10)[:, 1:]])
    model = keras.Sequential(
        [keras.Input((None,), dtype="int32"), answers, layers.Activation("softmax")]
    )
    model.compile(keras.optimizers.SGD(0.0), "sparse_categorical_crossentropy")
    progress = training.Progress(print_epochs=False)
    dataset = training.batches(x, news.tag_ids(news.validation), 64)
    model.fit(dataset, callbacks=[training.ValidationF1(news, x), progress], verbose=0)
    assert progress.epochs[0]["val_f1"] == 1


def test_a_prediction_batch_is_bounded_by_its_longest_column():
    class Counter:
        def predict_on_batch(self, batch):
            return np.full(len(batch["second"]), batch["second"].size)

    sizes = training.predict(Counter(), {"first": [[2]] * 500, "second": [[2] * 100] * 500})
    assert len(sizes) == 500 and sizes.max() <= training.batching.TOKENS_PER_PREDICTION
