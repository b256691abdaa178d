"""The loaders, on the samples, on a user's own copies and on the real files."""

import gzip
import io
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest

from utils import corpora, settings
from utils.corpora import imdb
from utils.errors import CourseError

REAL_ROWS = {
    corpora.load_sms_spam: (3_514, 621, 1_034),
    corpora.load_imdb: (22_892, 2_108, 25_000),
    corpora.load_nsmc: (142_500, 7_500, 50_000),
    corpora.load_steam: (20_250, 2_251, 7_501),
    corpora.load_reuters: (8_083, 899, 2_246),
    corpora.load_snips: (10_605, 1_179, 600),
    corpora.load_treebank: (2_817, 314, 783),
    corpora.load_conll: (14_041, 3_250, 3_453),
    corpora.load_english_french: (35_846, 920, 1_936),
    corpora.load_english_korean: (4_751, 122, 257),
    corpora.load_chatbot: (10_801, 277, 584),
    corpora.load_klue_ner: (3_995, 255, 750),
    corpora.load_kornli: (2_241, 249, 5_010),
    corpora.load_korsts: (5_749, 1_500, 1_379),
    corpora.load_korquad: (4_882, 215, 677),
}
every_loader = pytest.mark.parametrize("load", REAL_ROWS, ids=lambda load: load.__name__)


def parts(corpus):
    return corpus.train, corpus.validation, corpus.test


def sample(name):
    return (settings.SAMPLES / name).read_bytes()


@every_loader
def test_real_row_counts(real_data, load):
    corpus = load()
    assert corpus.size == "laptop" and tuple(map(len, parts(corpus))) == REAL_ROWS[load]


def test_real_token_counts(real_data):
    assert corpora.load_conll().train["tokens"].map(len).sum() == 203_621
    treebank = pd.concat(parts(corpora.load_treebank()))
    assert treebank["tokens"].map(len).sum() == 100_676 - 6_592  # all but the traces
    glove = corpora.load_glove()
    assert glove.table.shape == (100_002, 50) and '"' in glove
    assert glove["the"][0] == pytest.approx(0.418)


def test_real_reuters_is_keras_own_split(real_data, monkeypatch):
    from keras.src.datasets import reuters

    path = real_data / "reuters" / "reuters.npz"
    monkeypatch.setattr(reuters, "get_file", lambda *_, **__: path)
    _, (stories, labels) = reuters.load_data()
    test = corpora.load_reuters().test
    assert test["label"].tolist() == labels.tolist()
    assert [len(story.split(" ")) for story in test["text"]] == [len(s) - 1 for s in stories]


@every_loader
def test_the_seed_moves_no_row(load, monkeypatch):
    first = load()
    monkeypatch.setenv("DLNLP_SEED", "7")
    assert first.name.endswith("(sample)") and all(map(len, parts(first)))
    assert all(a.equals(b) for a, b in zip(parts(first), parts(load()), strict=True))


def test_no_spam_message_is_in_two_parts_and_the_ratio_is_kept():
    corpus = corpora.load_sms_spam()
    assert pd.concat(parts(corpus))["text"].is_unique
    assert corpus.test["label"].mean() == pytest.approx(corpus.train["label"].mean(), abs=0.01)


def test_unlabelled_imdb_reviews_are_left_out():
    assert sum(map(len, parts(corpora.load_imdb()))) == 400 + 120


def test_empty_and_null_looking_reviews_stay_text(own_data):
    own_data("nsmc/ratings_train.txt", sample("nsmc/ratings_train.txt"))
    own_data("nsmc/ratings_test.txt", "id\tdocument\tlabel\n1\t\t0\n2\tNA\t1\n3\tnull\t0\n")
    assert corpora.load_nsmc().test["text"].tolist() == ["", "NA", "null"]


@pytest.mark.parametrize(
    ("load", "names"),
    [
        (corpora.load_nsmc, ["nsmc/ratings_train.txt", "nsmc/ratings_test.txt"]),
        (corpora.load_steam, ["steam/steam.txt"]),
        (corpora.load_snips, ["snips/intent_train_data.csv", "snips/intent_test_data.csv"]),
        (corpora.load_conll, [f"conll2003/{part}.txt" for part in ("train", "valid", "test")]),
    ],
)
def test_a_copy_saved_on_windows_reads_the_same(own_data, load, names):
    clean = load()
    for name in names:
        own_data(name, b"\xef\xbb\xbf" + sample(name).replace(b"\n", b"\r\n") + b"\r\n")
    resaved = load()
    assert resaved.size == "laptop"
    assert all(a.equals(b) for a, b in zip(parts(clean), parts(resaved), strict=True))


@pytest.mark.parametrize("content", [b"", b"<html>login</html>", b"\x1f\x8b\x08\x00\xff\xfe"])
@pytest.mark.parametrize(
    ("load", "name"),
    [
        (corpora.load_sms_spam, "sms_spam/spam.csv"),
        (corpora.load_imdb, "imdb/aclImdb_v1.tar.gz"),
        (corpora.load_steam, "steam/steam.txt"),
        (corpora.load_treebank, "nltk_data/corpora/treebank.zip"),
        (corpora.load_glove, "glove/glove-wiki-gigaword-50.gz"),
    ],
)
def test_a_damaged_copy_is_named(own_data, load, name, content):
    path = own_data(name, content)
    with pytest.raises(CourseError, match="손상") as raised:
        load()
    assert str(path) in str(raised.value)


def test_a_copy_with_too_few_rows_to_split_is_explained(own_data):
    own_data("steam/steam.txt", "0\t별로\n1\t최고\n")
    with pytest.raises(CourseError, match="너무 적"):
        corpora.load_steam()


def test_a_conll_line_with_missing_columns_is_named(own_data):
    for part in ("train", "valid", "test"):
        own_data(f"conll2003/{part}.txt", "Kim NNP B-NP B-PER\nleft O\n")
    with pytest.raises(CourseError, match="2번째 줄"):
        corpora.load_conll()


def test_reuters_refuses_a_pickle_that_is_not_an_array(own_data):
    header, packed = io.BytesIO(), io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "|O", "fortran_order": False, "shape": (1,)}
    )
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("x.npy", header.getvalue() + pickle.dumps(print))
    own_data("reuters/reuters.npz", packed.getvalue())
    own_data("reuters/reuters_word_index.json", "{}")
    with pytest.raises(CourseError, match="builtins.print"):
        corpora.load_reuters()


def test_glove_rows_follow_the_vocabulary(own_data):
    lines = '4 2\n" 1 0\n<unk> 9 9\nrain 0 1\nsnow 0.1 1\n'
    own_data("glove/glove-wiki-gigaword-50.gz", gzip.compress(lines.encode()))
    glove = corpora.load_glove()
    assert glove['"'].tolist() == [1, 0] and glove["rain"].tolist() == [0, 1]
    assert glove.nearest("rain", 1) == ["snow"] and not glove.table[0].any()
    with pytest.raises(CourseError, match="소문자"):
        glove["Rain"]


def test_tags_line_up_with_tokens():
    for corpus in (corpora.load_conll(), corpora.load_treebank()):
        assert "-NONE-" not in corpus.classes
        for tokens, ids in zip(corpus.train["tokens"], corpus.tag_ids(corpus.train), strict=True):
            assert len(tokens) == len(ids) > 0 and "-DOCSTART-" not in tokens


def test_tatoeba_reads_the_same_with_a_third_column_or_narrow_spaces(own_data):
    def load(row):
        own_data("tatoeba/kor.txt", "".join(row.format(n) for n in range(60)))
        return pd.concat(parts(corpora.load_english_korean()))

    assert load("Go {}!\t가 !\n").equals(load("Go {}!\t가\u202f!\tCC-BY 2.0\r\n"))


def test_a_source_sentence_is_in_one_part_with_all_its_translations():
    rows = pd.concat(parts(corpora.load_english_french()))
    assert rows["source"].is_unique and rows["targets"].map(len).max() == 2


def test_imdb_validation_shares_no_film_with_training():
    rows = imdb._read_reviews(settings.SAMPLES / "imdb/aclImdb_v1.tar.gz")
    unambiguous = rows.drop_duplicates("text", keep=False)
    train, validation, _ = (
        set(part.merge(unambiguous, on="text")["film"]) for part in parts(corpora.load_imdb())
    )
    assert validation and not train & validation
