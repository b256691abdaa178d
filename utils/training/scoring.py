"""Scoring a trained model: on validation after each epoch, and once on the test split."""

from collections.abc import Sequence
from typing import Any

import keras

from utils import metrics, scores
from utils.corpora import Corpus
from utils.layers import crf_decode
from utils.training.batching import Inputs, predict, predict_steps
from utils.training.progress import Progress


def score_classifier(
    name: str, model: keras.Model, corpus: Corpus, test_inputs: Inputs, progress: Progress
) -> scores.Score:
    """Record the accuracy on the whole test split."""
    predicted = metrics.most_likely(predict(model, test_inputs))
    accuracy = metrics.accuracy(corpus.test["label"], predicted)
    return scores.record(name, corpus, accuracy, progress.seconds, model.count_params())


def predict_tags(model: keras.Model, inputs: Inputs, classes: Sequence[str]) -> list[list[str]]:
    """Each sentence's tags: word by word after a softmax, the best path after a CRF."""
    paths = (
        crf_decode(output) if output.ndim == 3 and len(output) else output.argmax(axis=-1)
        for output in predict_steps(model, inputs)
    )
    return [[classes[tag] for tag in path] for path in paths]


def score_tagger(
    name: str,
    model: keras.Model,
    corpus: Corpus,
    test_inputs: Inputs,
    progress: Progress,
    measure: metrics.TagMeasure = metrics.entity_f1,
) -> scores.Score:
    """Record the entity F1, or another measure, on the whole test split."""
    estimate = measure(list(corpus.test["tags"]), predict_tags(model, test_inputs, corpus.classes))
    return scores.record(name, corpus, estimate, progress.seconds, model.count_params())


class ValidationF1(keras.callbacks.Callback):
    """Logs the entity F1 as `val_f1`. List it before the callbacks that read it."""

    def __init__(self, corpus: Corpus, validation_inputs: Inputs) -> None:
        super().__init__()
        self.corpus, self.inputs = corpus, validation_inputs

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        predicted = predict_tags(self.model, self.inputs, self.corpus.classes)
        logs["val_f1"] = metrics.entity_scores(list(self.corpus.validation["tags"]), predicted).f1
