"""Loading and using BERT, on the tiny checkpoint and on altered copies of it."""

import json
import shutil
import unicodedata

import keras
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax

from utils import pretrained, settings, training
from utils.errors import CourseError
from utils.layers import bert_inputs

TINY = settings.SAMPLES / "models" / "bert"
QUERY = "bert.encoder.layer.1.attention.self.query.weight"


@pytest.fixture(scope="module")
def bert():
    return pretrained.load_bert(TINY)


@pytest.fixture
def altered(tmp_path):
    """Load a copy of the tiny checkpoint, with its files changed."""

    def load(weights=lambda stored: stored, tokenizer=lambda stored: stored, **config):
        folder = shutil.copytree(TINY, tmp_path / "내 모델")
        save_file(weights(load_file(TINY / "model.safetensors")), folder / "model.safetensors")
        for name, change in [("tokenizer.json", tokenizer), ("config.json", lambda c: c | config)]:
            (folder / name).write_text(json.dumps(change(json.loads((TINY / name).read_bytes()))))
        return pretrained.load_bert(folder)

    return load


def without(*prefixes):
    return lambda stored: {k: v for k, v in stored.items() if not k.startswith(prefixes)}


def by_numpy(encoding):
    """The paper's equations on the stored tensors: last vectors, word logits, pair logits."""
    stored = load_file(TINY / "model.safetensors")
    w = {name.removeprefix("bert."): tensor.astype(float) for name, tensor in stored.items()}

    def dense(x, name):
        return x @ w[f"{name}.weight"].T + w[f"{name}.bias"]

    def norm(x, name):
        standard = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return standard * w[f"{name}.LayerNorm.weight"] + w[f"{name}.LayerNorm.bias"]

    def gelu(x):
        return x * (1 + erf(x / 2**0.5)) / 2

    rows = {"word": encoding.ids, "position": range(len(encoding)), "token_type": encoding.type_ids}
    x = sum(w[f"embeddings.{name}_embeddings.weight"][list(ids)] for name, ids in rows.items())
    x = norm(x, "embeddings")
    for at in ("encoder.layer.0", "encoder.layer.1"):
        q, k, v = (
            np.split(dense(x, f"{at}.attention.self.{part}"), 2, axis=1)
            for part in ("query", "key", "value")
        )
        heads = np.hstack([softmax(q[h] @ k[h].T / 4, axis=1) @ v[h] for h in range(2)])
        x = norm(x + dense(heads, f"{at}.attention.output.dense"), f"{at}.attention.output")
        wide = gelu(dense(x, f"{at}.intermediate.dense"))
        x = norm(x + dense(wide, f"{at}.output.dense"), f"{at}.output")
    moved = norm(gelu(dense(x, "cls.predictions.transform.dense")), "cls.predictions.transform")
    words = moved @ w["embeddings.word_embeddings.weight"].T + w["cls.predictions.bias"]
    return x, words, dense(np.tanh(dense(x[0], "pooler.dense")), "cls.seq_relationship")


def test_the_encoder_and_both_heads_equal_the_equations(bert):
    pair = ("학생이 책을 읽고 있다.", "누군가 있다.")
    vectors, _, pair_logits = by_numpy(bert.tokenizer.encode(*pair))
    np.testing.assert_allclose(bert.read(*pair).states[-1], vectors, atol=1e-4)
    np.testing.assert_allclose(bert.next_sentence_logits(*pair), pair_logits, atol=1e-4)

    encoding = bert.tokenizer.encode("학생이 [MASK] 있다.")
    probabilities = softmax(by_numpy(encoding)[1][encoding.tokens.index("[MASK]")])
    tokens, found = zip(*bert.fill_mask("학생이 [mask] 있다."), strict=True)
    assert list(map(bert.tokenizer.id_of, tokens)) == np.argsort(-probabilities)[:5].tolist()
    np.testing.assert_allclose(found, np.sort(probabilities)[::-1][:5], atol=1e-4)


def test_older_names_of_the_weights_load_alike(bert, altered):
    def older(name):
        renamed = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
        return renamed.removeprefix("bert.")

    old = altered(lambda stored: {older(name): tensor for name, tensor in stored.items()})
    assert old.fill_mask("[MASK] 있다") == bert.fill_mask("[MASK] 있다")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"weights": without(QUERY)}, "가중치가 없습니다: encoder.layer.1"),
        ({"weights": without("cls.predictions.bias")}, "가중치가 없습니다: cls.predictions"),
        ({"weights": without("bert.pooler")}, "가중치가 없습니다: pooler"),
        ({"weights": lambda stored: stored | {QUERY: stored[QUERY][:5]}}, "모양"),
        ({"tokenizer": lambda _: {}}, "tokenizer.json"),
        ({"num_hidden_layers": 3}, "가중치가 없습니다: encoder.layer.2"),
        ({"model_type": "roberta"}, "지원하지 않는 구조"),
        ({"hidden_act": "relu"}, "지원하지 않는 구조"),
        ({"position_embedding_type": "relative_key"}, "지원하지 않는 구조"),
    ],
)
def test_nothing_is_left_random_or_computed_wrongly(altered, change, cause):
    with pytest.raises(CourseError, match=cause):
        altered(**change)


def test_a_file_that_is_cut_short_or_absent_is_named(tmp_path):
    folder = shutil.copytree(TINY, tmp_path / "model")
    (folder / "model.safetensors").write_bytes((TINY / "model.safetensors").read_bytes()[:9000])
    with pytest.raises(CourseError, match="model.safetensors 파일을 읽을 수 없습니다"):
        pretrained.load_bert(folder)
    with pytest.raises(CourseError, match="config.json 파일이 없습니다"):
        pretrained.load_bert(tmp_path)


def test_a_head_that_the_checkpoint_lacks_is_an_error(altered):
    headless = altered(without("cls."))
    with pytest.raises(CourseError, match="마스크드 언어 모델의 출력층"):
        headless.fill_mask("[MASK]")
    with pytest.raises(CourseError, match="다음 문장 예측의 출력층"):
        headless.next_sentence_logits("가", "나")


def test_the_lowest_layers_are_those_of_the_whole_model_without_its_heads(bert):
    lower = pretrained.load_bert(TINY, lowest_layers=1)
    np.testing.assert_allclose(lower.read("책").states, bert.read("책").states[:2], atol=1e-5)
    with pytest.raises(CourseError, match="출력층"):
        lower.fill_mask("[MASK]")


def test_a_batch_equals_one_at_a_time_where_id_0_is_no_padding(altered):
    def like_minilm(stored):
        vocabulary = stored["model"]["vocab"]
        vocabulary["[PAD]"], vocabulary["[CLS]"] = 2, 0
        for token in stored["added_tokens"]:
            token["id"] = vocabulary[token["content"]]
        stored["post_processor"]["special_tokens"]["[CLS]"]["ids"] = [0]
        truncation = {"max_length": 8, "strategy": "LongestFirst", "stride": 0}
        return stored | {"truncation": truncation}

    bert, texts = altered(tokenizer=like_minilm), ["책", "학생이 책을 읽고 있다. " * 5]
    inputs, columns = bert_inputs(), bert.tokenizer.inputs(texts)
    assert columns["token_ids"][0][0] == 0 and len(columns["token_ids"][1]) > 8
    together = training.predict_steps(keras.Model(inputs, bert.encoder(inputs)), columns)
    for text, vectors in zip(texts, together, strict=True):
        np.testing.assert_allclose(vectors, bert.read(text).states[-1], atol=1e-4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "0개"), ("책", "0개"), ("[MASK] [MASK]", "2개"), ("[MASK]" + " 책" * 510, "513토큰")],
    ids=["empty", "none", "two", "long"],
)
def test_bad_input_gets_a_plain_message(bert, text, cause):
    with pytest.raises(CourseError, match=cause):
        bert.fill_mask(text)


def test_a_text_is_cut_only_on_request_and_the_limit_itself_is_read(bert):
    assert len(bert.tokenizer.encode_all(["책 " * 600], cut_at=9999)[0]) == 512
    assert len(bert.fill_mask("[MASK]" + " 책" * 509)) == 5
    with pytest.raises(CourseError, match="너무 깁니다"):
        bert.tokenizer.inputs(["책 " * 600])
    with pytest.raises(CourseError, match="비어"):
        bert.next_sentence_logits("책", " ")


def test_decomposed_hangul_gives_the_same_tokens(bert):
    text = "학생이 책을 읽고 있다."
    assert bert.tokenizer.pieces(unicodedata.normalize("NFD", text)) == bert.tokenizer.pieces(text)


def test_fine_tuning_spares_what_is_frozen_and_the_model_reloads(tmp_path):
    bert, inputs = pretrained.load_bert(TINY), bert_inputs()
    encoder, x = bert.fresh_encoder(), bert.tokenizer.inputs(["책", "학생이 있다"])
    assert not encoder.token.trainable_weights and encoder.position.trainable_weights
    encoder.train_top(1)
    model = keras.Model(inputs, keras.layers.Dense(1)(encoder(inputs)[:, 0]))
    model.compile("sgd", "mse")
    before = [part.get_weights()[0] for part in (encoder.token, *encoder.blocks)]
    model.fit(training.batches(x, [5.0, -5.0], 2), verbose=0)
    after = [part.get_weights()[0] for part in (encoder.token, *encoder.blocks)]
    assert list(map(np.array_equal, before, after)) == [True, True, False]
    for untouched in (bert.encoder, bert.fresh_encoder()):
        assert np.array_equal(untouched.blocks[1].get_weights()[0], before[2])

    model.save(tmp_path / "tuned.keras")
    again = keras.saving.load_model(tmp_path / "tuned.keras")
    np.testing.assert_allclose(training.predict(again, x), training.predict(model, x), atol=1e-5)
