"""Five real checkpoints from the hub, against values that transformers computed."""

import json

import numpy as np
import pytest

from utils import pretrained

pytestmark = pytest.mark.slow


@pytest.fixture
def reference(real_data):
    path = real_data / "pretrained_reference.json"
    if not path.is_file():
        pytest.skip("DLNLP_DATA holds no reference values")
    return json.loads(path.read_bytes())


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, atol=1e-3, rtol=0)


@pytest.mark.parametrize("size", ["uncased", "multilingual-cased"])
def test_bert_fills_masks_and_judges_pairs(reference, size):
    name = f"google-bert/bert-base-{size}"
    bert = pretrained.load_bert(name)
    for case in reference[name]["fill_mask"]:
        tokens, probabilities = zip(*bert.fill_mask(case["text"]), strict=True)
        assert bert.tokenizer.encode(case["text"]).ids == case["input_ids"]
        assert list(tokens) == case["tokens"]
        assert_close(probabilities, case["probabilities"])
    for case in reference[name]["next_sentence"]:
        logits = bert.next_sentence_logits(case["first"], case["second"])
        assert_close(logits, case["logits_is_next_then_random"])


def test_minilm_embeds_sentences_and_cuts_none_short(reference):
    name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    bert = pretrained.load_bert(name)
    for case in reference[name]["embedding"]:
        encoding, states, _ = bert.read(case["text"])
        vectors = states[-1, :, :8]
        assert encoding.ids == case["input_ids"]
        assert_close(vectors[0], case["cls_first_8"])
        assert_close(vectors.mean(axis=0), case["mean_first_8"])
        assert_close(vectors.max(axis=0), case["max_first_8"])
    assert len(bert.tokenizer.encode("시험 " * 300)) == 302


@pytest.mark.parametrize("name", ["distilbert/distilgpt2", "openai-community/gpt2"])
def test_gpt_ranks_and_continues(reference, name):
    gpt = pretrained.load_gpt(name)
    for case in reference[name]["greedy"]:
        logits, ids = gpt.next_logits(case["prompt"]), gpt.tokenizer.encode(case["prompt"]).ids
        assert np.argsort(-logits)[:5].tolist() == case["top_ids"]
        assert_close(logits[case["top_ids"]], case["top_logits"])
        assert gpt.search.search([ids], 12) == [case["next_12_ids"]]
        assert gpt.generate(case["prompt"], 12) == case["continuation"]
