"""GPT on the tiny checkpoint: the cache, padding, sampling and the length limit."""

import keras
import numpy as np
import pytest
from scipy.special import softmax

from utils import pretrained, settings, training
from utils.decoding import Sampler
from utils.errors import CourseError
from utils.layers import LastToken, bert_inputs

PROMPTS = ["!", "play some music", "will it rain in the morning!", "<|endoftext|>"]


@pytest.fixture(scope="module")
def gpt():
    keras.utils.set_random_seed(0)
    gpt, random = (
        pretrained.load_gpt(settings.SAMPLES / "models" / "gpt2"),
        np.random.default_rng(0),
    )
    # Larger weights, so that it does not merely repeat its last token.
    for block in gpt.decoder.blocks:
        block.set_weights([w + random.normal(0, 0.2, w.shape) for w in block.get_weights()])
    return gpt


def uncached_logits(gpt, ids):
    inputs = {"token_ids": np.array([ids]), "attention_mask": np.ones((1, len(ids)), "int32")}
    return np.array(gpt.decoder.logits(gpt.decoder(inputs)))[0]


def test_cached_and_batched_greedy_equals_reading_everything_again(gpt):
    prompts = [gpt.tokenizer.encode(prompt).ids for prompt in PROMPTS]
    found = gpt.search.search(prompts, 6)
    assert len(set(found[1])) > 1
    for prompt, ids in zip(prompts, found, strict=True):
        chosen = uncached_logits(gpt, prompt + ids)[len(prompt) - 1 :].argmax(axis=1)
        assert chosen.tolist()[:6] == [*ids, gpt.writer.end_id][:6]


def test_a_later_token_changes_nothing_earlier(gpt):
    one, other = (uncached_logits(gpt, [5, 6, last]) for last in (7, 8))
    np.testing.assert_allclose(one[:2], other[:2], atol=1e-5)
    assert not np.allclose(one[2], other[2], atol=1e-2)


@pytest.mark.parametrize("prefix", ["", "Request: hello\n\n", "the wea"])
def test_a_shared_prefix_equals_whole_prompts(gpt, prefix):
    prompts, words = ["ther", "play some music", "x"], ["weather", "playlist"]
    columns = [gpt.tokenizer.encode(f" {word}").ids[0] for word in words]
    whole = [gpt.tokenizer.encode(prefix + prompt).ids for prompt in prompts]
    expected = [uncached_logits(gpt, ids)[-1, columns] for ids in whole]
    np.testing.assert_allclose(gpt.choose(prefix, prompts, words), expected, atol=1e-3)


def test_the_last_token_of_a_padded_text_is_its_own(gpt):
    inputs = bert_inputs()
    model = keras.Model(inputs, LastToken()(gpt.decoder(inputs), inputs["attention_mask"]))
    logits = gpt.decoder.logits(training.predict(model, gpt.tokenizer.inputs(PROMPTS)))
    np.testing.assert_allclose(logits, list(map(gpt.next_logits, PROMPTS)), atol=1e-3)


@pytest.mark.parametrize(("temperature", "top_k"), [(0.5, None), (2, 3)])
def test_sampling_follows_the_tempered_probabilities(gpt, temperature, top_k):
    logits, ids = gpt.next_logits("play"), gpt.tokenizer.encode("play").ids
    kept = np.argsort(-logits)[:top_k]
    written = gpt.search.search([ids] * 2000, 1, sampler=Sampler(temperature, top_k))
    drawn = [each[0] if each else gpt.writer.end_id for each in written]
    assert set(drawn) <= set(kept)
    shares = np.bincount(drawn, minlength=len(logits))[kept] / len(drawn)
    np.testing.assert_allclose(shares, softmax(logits[kept] / temperature), atol=0.04)


def test_top_1_is_greedy_and_a_seed_repeats_its_text(gpt):
    assert gpt.generate("play", 8, Sampler(5, top_k=1)) == gpt.generate("play", 8)
    first, again, other = (gpt.generate("play", 8, Sampler(2, seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_writing_stops_at_the_last_position(gpt):
    assert len(gpt.tokenizer.encode("\x01" * 1023)) == 1023
    assert gpt.generate("\x01" * 1023, 50) == gpt.generate("\x01" * 1023, 2)


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda gpt: gpt.generate(" "), "비어"),
        (lambda gpt: gpt.generate("\x01" * 1025), "너무 깁니다"),
        (lambda gpt: gpt.generate("play", 0), "1 이상"),
        (lambda gpt: gpt.choose("", ["play"], ["zqa", "zqb"]), "첫 토큰"),
        (lambda gpt: Sampler(0), "온도"),
        (lambda gpt: gpt.search.search([[1]], 2, width=2, sampler=Sampler()), "하나만"),
    ],
)
def test_bad_input_gets_a_plain_message(gpt, use, cause):
    with pytest.raises(CourseError, match=cause):
        use(gpt)
