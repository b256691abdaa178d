"""Measurements made inside a lesson's kernel, after its last cell, on the lesson's own objects."""

from collections.abc import Callable
from functools import partial
from typing import Any

import keras
import numpy as np

from benchmarks.measuring import Side, median_seconds, peak_gb, timed
from utils import decoding, metrics, text, training, translation_scores
from utils.display.widgets import reply_to
from utils.layers import Seq2Seq

Namespace = dict[str, Any]

QUICK_SENTENCES = 50


def curves(lesson: Namespace) -> list[list[tuple[float, float]]]:
    """For each model that the lesson kept the progress of: seconds and validation score."""
    return [
        [
            (seconds, 100 * epoch.get("val_f1", epoch.get("val_accuracy", 0)))
            for seconds, epoch in zip(each.epoch_ends, each.epochs, strict=True)
        ]
        for each in lesson.values()
        if isinstance(each, training.Progress)
    ]


def typing(respond: Callable[[str], Any], sentence: str) -> list[float]:
    """How long the lesson's box takes to answer the sentence, and ten of them in a row."""
    typed = (sentence, " ".join([sentence] * 10))
    return [median_seconds(partial(reply_to, each, respond), 15) for each in typed]


def translation(lesson: Namespace, quick: bool) -> list[Side]:
    """The test split, greedily with the lesson's model: the textbook's way, then ours."""
    model, pairs, corpus = lesson["model"], lesson["pairs"], lesson["french"]
    sentences = list(corpus.test["source"])

    def bleu(outputs: list[str]) -> float:
        return metrics.bleu(*translation_scores.tokenized(outputs, corpus))

    # A new translator, so that compiling it is on the clock.
    seconds, outputs = timed(lambda: decoding.Translator(model, pairs).translate_all(sentences))
    ours = Side(seconds, bleu(outputs), peak_gb())
    some = sentences[:QUICK_SENTENCES] if quick else sentences
    seconds, outputs = timed(lambda: token_by_token(model, pairs, some))
    score = None if quick else bleu(outputs)
    return [Side(seconds * len(sentences) / len(some), score, extrapolated=quick), ours]


def token_by_token(model: Seq2Seq, pairs: text.ParallelText, sentences: list[str]) -> list[str]:
    """One `predict` call for each sentence, and one for each token written."""

    class Encoder(keras.Model):
        def call(self, source: Any) -> Any:
            return model.encode(source)

    class Decoder(keras.Model):
        def call(self, inputs: Any) -> Any:
            return tuple(model.decode(*inputs)[:2])

    encoder, decoder, outputs = Encoder(), Decoder(), []
    for source in pairs.source_ids(sentences):
        state, written = encoder.predict(source[None], verbose=0), [text.START_ID]
        while written[-1] != text.END_ID and len(written) <= pairs.longest_target + 1:
            logits, state = decoder.predict((np.array([written[-1:]]), state), verbose=0)
            logits[..., model.never_written] = -np.inf
            written.append(int(logits.argmax()))
        outputs.append(pairs.target_text([each for each in written[1:] if each != text.END_ID]))
    return outputs
