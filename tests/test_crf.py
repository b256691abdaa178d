"""The Keras CRF and its paper version against brute force over all paths."""

from itertools import product
from pathlib import Path

import keras
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from utils.arithmetic import forward, path_score, viterbi
from utils.errors import CourseError
from utils.layers import CRF, crf_decode, crf_loss
from utils.training.batching import batches, predict_steps

seeded = settings(derandomize=True, deadline=None, max_examples=30, database=None)
seeds = st.integers(0, 2**16)
Weights = tuple[np.ndarray, np.ndarray, np.ndarray]


def random_weights(rng: np.random.Generator, tags: int) -> Weights:
    return rng.normal(size=(tags, tags)), rng.normal(size=tags), rng.normal(size=tags)


def crf_with(weights: Weights) -> CRF:
    crf = CRF()
    crf.build((1, 1, len(weights[0])))
    for variable, value in zip((crf.transitions, crf.start, crf.end), weights, strict=True):
        variable.assign(value)
    return crf


def brute_force(emissions: np.ndarray, weights: Weights) -> dict[tuple[int, ...], float]:
    transitions, start, end = weights
    words, tags = emissions.shape
    return {
        path: start[path[0]]
        + emissions[range(words), path].sum()
        + transitions[list(path[:-1]), list(path[1:])].sum()
        + end[path[-1]]
        for path in product(range(tags), repeat=words)
    }


def tagger() -> keras.Model:
    keras.utils.set_random_seed(0)
    embedding = keras.layers.Embedding(4, 3, mask_zero=True)
    model = keras.Sequential([keras.Input((None,), dtype="int32"), embedding, CRF()])
    model.compile(keras.optimizers.Adam(0.1), crf_loss)
    return model


@seeded
@given(seeds, st.integers(1, 4), st.integers(1, 4))
def test_paper_version_equals_brute_force(seed: int, words: int, tags: int) -> None:
    rng = np.random.default_rng(seed)
    emissions, weights = rng.normal(size=(words, tags)), random_weights(rng, tags)
    scores = brute_force(emissions, weights)
    best = viterbi(emissions, *weights)

    assert {path: path_score(path, emissions, *weights) for path in scores} == pytest.approx(scores)
    assert forward(emissions, *weights).log_partition == pytest.approx(
        np.logaddexp.reduce(list(scores.values()))
    )
    assert scores[tuple(best.path)] == max(scores.values()) == pytest.approx(best.score)


@seeded
@given(seeds, st.lists(st.integers(1, 4), min_size=1, max_size=3), st.integers(1, 4), st.booleans())
@example(0, [1], 3, False)
@example(1, [4, 1], 3, True)
def test_layer_equals_brute_force_whatever_the_padding_holds(
    seed: int, lengths: list[int], tags: int, pad_in_front: bool
) -> None:
    rng = np.random.default_rng(seed)
    weights = random_weights(rng, tags)
    mask = np.arange(max(lengths) + seed % 3) < np.array(lengths)[:, None]
    mask = mask[:, ::-1] if pad_in_front else mask
    emissions = 3 * rng.normal(size=(*mask.shape, tags)).astype("float32")
    gold = rng.integers(tags, size=mask.shape)

    steps = crf_with(weights)(emissions, mask=keras.ops.convert_to_tensor(mask))
    losses, paths = np.asarray(crf_loss(gold, steps)), crf_decode(steps)

    assert not paths[~mask].any()
    for row, real in enumerate(mask):
        scores = brute_force(emissions[row, real], weights)
        expected = np.logaddexp.reduce(list(scores.values())) - scores[tuple(gold[row, real])]
        assert losses[row] == pytest.approx(expected, abs=1e-4)
        assert scores[tuple(paths[row, real])] == max(scores.values())
        assert crf_decode(np.asarray(steps)[row, real]).tolist() == paths[row, real].tolist()


@seeded
@given(seeds)
def test_both_decoders_break_ties_alike_without_a_mask(seed: int) -> None:
    rng = np.random.default_rng(seed)
    emissions = rng.integers(2, size=(5, 3)).astype("float32")
    weights = rng.integers(2, size=(3, 3)), rng.integers(2, size=3), rng.integers(2, size=3)
    steps = crf_with(weights)(emissions[None])
    assert crf_decode(steps)[0].tolist() == viterbi(emissions, *weights).path


def test_worked_table_with_a_forbidden_move() -> None:
    best = viterbi([[2, 1], [0, 3]], np.array([[0, -np.inf], [0, 1]]))
    assert (best.path, best.score) == ([1, 1], 5)
    assert best.table.tolist() == [[2, 1], [2, 5]]
    assert best.pointers.tolist() == [[-1, -1], [0, 1]]
    assert viterbi(np.zeros((3, 2)), np.zeros((2, 2))).path == [0, 0, 0]


def test_wrong_shapes_are_explained() -> None:
    with pytest.raises(CourseError, match="방출"):
        viterbi([], [[0]])
    with pytest.raises(CourseError, match="전이"):
        forward([[1, 2]], [0, 0])
    with pytest.raises(CourseError, match="시작"):
        forward([[1, 2]], np.eye(2), start=[1, 2, 3])
    with pytest.raises(CourseError, match="경로"):
        path_score([-1], [[1, 2]], np.eye(2))


def test_empty_and_long_sentences_and_large_scores_stay_finite() -> None:
    emissions = np.random.default_rng(0).normal(0, 100, (2, 300, 3)).astype("float32")
    mask = keras.ops.convert_to_tensor([[False] * 300, [True] * 300])
    losses = np.asarray(crf_loss(np.ones((2, 300), int), CRF()(emissions, mask=mask)))
    assert losses[0] == 0
    assert 0 < losses[1] < np.inf


def test_padding_changes_no_training_step() -> None:
    words, tags = np.array([[2]]), np.array([[1]])
    plain, padded = tagger(), tagger()
    for model, padding in ((plain, 0), (padded, 3)):
        model.compile(keras.optimizers.SGD(1.0), crf_loss)
        model.train_on_batch(*(np.pad(ids, [(0, 0), (0, padding)]) for ids in (words, tags)))
    for ours, theirs in zip(plain.get_weights(), padded.get_weights(), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-6)


def test_learns_transitions_and_trains_on_after_reloading(tmp_path: Path) -> None:
    # Every word is the same, so only the CRF's own weights can tell the tags apart.
    tags = [[1, 2, 0, 1, 2][:length] for length in (1, 2, 3, 4, 5)]
    words = [[3] * len(sentence) for sentence in tags]
    data = batches(words, tags, batch_size=2, shuffle=False)
    model = tagger()
    model.fit(data, epochs=10, shuffle=False, verbose=0)
    model.save(tmp_path / "tagger.keras")
    reloaded = keras.saving.load_model(tmp_path / "tagger.keras")

    assert [crf_decode(steps).tolist() for steps in predict_steps(reloaded, words)] == tags
    losses = [
        each.fit(data, shuffle=False, verbose=0).history["loss"] for each in (model, reloaded)
    ]
    assert losses[0] == pytest.approx(losses[1], abs=1e-5)
