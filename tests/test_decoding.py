"""Greedy and beam search, on the Transformer and on the very models that the lessons define."""

from itertools import product

import keras
import numpy as np
import pandas as pd
import pytest

from utils import corpora, course, layers, text, translation_scores
from utils.decoding import Decoder, Translator
from utils.errors import CourseError
from utils.text import END_ID, START_ID

ROWS = pd.DataFrame({"source": ["a b", "b c a"], "targets": [["x y"], ["y z", "z"]]})
PAIRS = text.ParallelText(ROWS, text.ENGLISH, text.FRENCH, min_count=1)
WORDS = range(END_ID + 1, len(PAIRS.target))
SOURCES = [[2, 3, 4, 2], [3], [4, 4, 1]]


def lesson_model(number):
    """The lesson's own class, at toy sizes."""
    cells = ("".join(cell["source"]) for cell in course.find(number).read()["cells"])
    source = next(cell for cell in cells if cell.startswith("class ") and "(Seq2Seq)" in cell)
    definition = source.split("\n\n\n")[0]
    names = {**vars(layers), "layers": keras.layers, "ops": keras.ops, "pairs": PAIRS}
    names |= {
        "EMBEDDING_DIM": 6,
        "HIDDEN_UNITS": 8,
        "ATTENTION_UNITS": 4,
        "DROPOUT": 0.3,
        "GAIN": 3,
    }
    exec(definition, names)
    kind = names[definition.split("(")[0].removeprefix("class ")]
    return kind(PAIRS) if "__init__(self, pairs)" in definition else kind()


@pytest.fixture(scope="module", params=["23", "25", "26", "27", "transformer"])
def decoder(request):
    keras.utils.set_random_seed(1)
    if request.param == "transformer":
        model = layers.Transformer(len(PAIRS.source), PAIRS.log_frequencies, 8, 2, 2, 16, 0.3)
    else:
        model = lesson_model(request.param)
    model({"source": np.array([[2]]), "previous": np.array([[START_ID]])})
    # Larger weights than a new model's, so that what it writes depends on what it read.
    random = np.random.default_rng(0)
    model.set_weights([w + random.normal(0, 0.6, w.shape) for w in model.get_weights()])
    return Decoder(model)


def log_probabilities(model, source, targets):
    """By teacher forcing, with no carried state."""
    previous = text.pad([[START_ID, *target] for target in targets])
    logits = model({"source": np.tile(source, (len(targets), 1)), "previous": previous})
    return np.array(keras.ops.log_softmax(logits))


def test_width_one_equals_greedy_without_a_cache(decoder):
    for source, found in zip(SOURCES, decoder.search(SOURCES, 5), strict=True):
        choices = END_ID + log_probabilities(decoder.model, source, [found])[0, :, END_ID:].argmax(
            -1
        )
        assert choices.tolist()[:5] == [*found, END_ID][:5]


@pytest.mark.parametrize("width", [1, 3])
def test_a_batch_equals_one_at_a_time(decoder, width):
    alone = [decoder.search([source], 6, width)[0] for source in SOURCES]
    assert decoder.search(SOURCES, 6, width) == alone


def test_a_wide_beam_finds_the_best_of_all_sentences(decoder):
    targets = [list(ids) for length in range(4) for ids in product(WORDS, repeat=length)]
    tables = log_probabilities(decoder.model, SOURCES[0], targets)
    means = [
        np.mean([table[t, token] for t, token in enumerate([*target, END_ID][:3])])
        for target, table in zip(targets, tables, strict=True)
    ]
    assert decoder.search(SOURCES[:1], 3, width=64) == [targets[np.argmax(means)]]


def test_padding_changes_no_logit(decoder):
    plain, padded = (log_probabilities(decoder.model, [2, 3] + [0] * n, [[4]]) for n in (0, 3))
    np.testing.assert_allclose(plain, padded, atol=1e-4)


class Chatterbox(layers.Seq2Seq):
    """Likes <unk> best, then word 4, and never wants to stop."""

    def encode(self, source):
        return source

    def decode(self, previous, state):
        logits = keras.ops.zeros_like(previous, "float32")[..., None] + [5, 9, 5, -50, 3, 0, 0]
        return layers.Step(logits, state)


@pytest.mark.parametrize("width", [1, 2, 20])
def test_decoding_ends_and_writes_no_special_token(width):
    assert Decoder(Chatterbox()).search([[2], []], 7, width) == [[4] * 7] * 2


@pytest.mark.parametrize(
    ("typed", "width", "cause"),
    [
        ("", 1, "아는 단어"),
        ("qqq 😀 !!!", 1, "아는 단어"),
        ("a " * 10_000, 1, "너무 깁니다"),
        ("a", 0, "빔의 폭"),
    ],
    ids=["empty", "unknown", "long", "width"],
)
def test_bad_input_gets_a_plain_message(typed, width, cause):
    with pytest.raises(CourseError, match=cause):
        Translator(Chatterbox(), PAIRS).translate(typed, width)


def test_an_alignment_has_a_row_for_each_written_token():
    model = lesson_model("26")
    weights, target, source = Translator(model, PAIRS).align("A qqq B")
    assert source == ["a", "<unk>", "b"] and weights.shape == (len(target), 3)
    np.testing.assert_allclose(weights.sum(axis=1), 1, atol=1e-5)


def test_the_label_is_the_decoder_input_shifted_by_one():
    inputs, labels = PAIRS.teacher_forcing(ROWS)
    assert list(map(PAIRS.target_text, inputs["previous"])) == ["<sos> x y", "<sos> y z", "<sos> z"]
    assert list(map(PAIRS.target_text, labels)) == ["x y <eos>", "y z <eos>", "z <eos>"]
    assert list(map(len, inputs["source"])) == [2, 3, 3]


@pytest.mark.parametrize("sentence", ["qu'est-ce que c'est ?", "oui, j'y vais.", "va-t'en !"])
def test_french_tokens_join_to_the_sentence(sentence):
    assert text.FRENCH.join(text.FRENCH(sentence.upper().replace("'", "\u2019"))) == sentence


def test_references_score_one_hundred_and_the_baseline_copies_training_answers():
    corpus = corpora.load_english_french()
    perfect = translation_scores.record("x", corpus, [t[-1] for t in corpus.test["targets"]], 0, 0)
    assert {perfect.value, *perfect.by_group.values()} == {100}
    answers = translation_scores.nearest_example(corpus)(list(corpus.train["source"][:5]))
    assert answers == [targets[0] for targets in corpus.train["targets"][:5]]
