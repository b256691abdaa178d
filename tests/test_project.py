"""From a student's table to splits, a saved classifier and a workbook."""

import json
import os
import subprocess
import sys
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import keras
import nbformat
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from keras import layers

from utils import corpora, course, project, settings
from utils.course import running
from utils.errors import CourseError
from utils.layers import MaskedConv1D, MaskedMaxPooling, WordDropout
from utils.text import Vocabulary

FIXTURES = Path(__file__).parent / "fixtures"
TEXTS = ["영화가 정말 좋다", "지루하다", "정말 " * 50 + "지루하다", "", "🙏"]
ROWS = [(f"{n}번째 글", "ab"[n % 2]) for n in range(30)]


def small_classifier(classes=("부정", "긍정", "중립"), middle=None):
    """Untrained, with every kind of layer that lesson 42 uses."""
    vocabulary = Vocabulary(["영화", "정말", "좋", "지루", "다"])
    ids = keras.Input(shape=(None,), dtype="int32")
    vectors = layers.Embedding(len(vocabulary), 4, "normal", mask_zero=True)(WordDropout(0.1)(ids))
    states = layers.Bidirectional(layers.GRU(2, return_sequences=True))(vectors)
    maps = MaskedConv1D(3, 2)(layers.SpatialDropout1D(0.3)(vectors))
    summary = (middle or layers.Dropout(0.5))(
        MaskedMaxPooling()(layers.concatenate([states, maps]))
    )
    units, activation = (1, "sigmoid") if len(classes) == 2 else (len(classes), "softmax")
    model = keras.Model(ids, layers.Dense(units, activation)(summary))
    return project.TextClassifier(model, vocabulary, classes, "ko", 20)


@pytest.fixture(scope="module")
def classifier():
    return small_classifier()


@pytest.fixture(scope="module")
def table_of(tmp_path_factory):
    path = tmp_path_factory.mktemp("project") / "내 표.csv"

    def read(rows):
        pd.DataFrame(rows, columns=["text", "label"]).to_csv(path, index=False)
        return corpora.read_labelled_table(path)

    return read


@given(st.lists(st.tuples(st.sampled_from(["x y", "X  Y", "z", "w"]), st.sampled_from("abc"))))
def test_parts_share_no_text_hold_every_class_and_lose_no_row(table_of, extra):
    rows = [*ROWS, *extra]
    table = project.prepare(table_of(rows))
    data = project.split_table(table)
    parts = (data.train, data.validation, data.test)
    used = pd.concat(parts)
    assert used["text"].str.lower().str.split().map(tuple).is_unique
    assert all(set(part["label"]) == set(range(len(data.classes))) for part in parts)
    for text, label, number in zip(used["text"], used["label"], used["row"], strict=True):
        assert (text, data.classes[label]) == rows[number - 2]
    left_out = [number for numbers in table.left_out.values() for number in numbers]
    assert sorted([*used["row"], *left_out]) == list(range(2, len(rows) + 2))


def test_a_text_with_two_labels_follows_the_majority_or_is_left_out(table_of):
    extra = [("많다", "a"), ("많다", "b"), ("많다", "b"), ("비김", "a"), ("비김", "b")]
    table = project.prepare(table_of([*ROWS, *extra]))
    assert table.rows.loc[32:].to_numpy().tolist() == [["많다", "b"]]
    assert table.left_out == {"같은 글에 다른 레이블": [32, 35, 36], "중복된 글": [34]}


def test_ratings_are_ordered_as_numbers_and_can_be_merged(table_of):
    table = table_of([(f"{n}번째 글", (1, 2, 5, 10)[n % 4]) for n in range(40)])
    assert project.split_table(project.prepare(table)).classes == ("1", "2", "5", "10")
    merged = project.prepare(table, {1: "부정", "2": "부정", 5: None, 10.0: "긍정"})
    assert Counter(merged.rows["label"]) == {"부정": 20, "긍정": 10}


@pytest.mark.parametrize(
    ("rows", "rename", "cause"),
    [
        (ROWS[:10] * 5, {}, "10개로 너무 적어서"),
        (ROWS, {"a": "b"}, "한 가지뿐"),
        (ROWS, {"a": None, "b": None}, "너무 적어서"),
        (ROWS, {"c": "a"}, "있는 레이블: a, b"),
        ([*ROWS, *((f"글 {n}", n) for n in range(40))], {}, "42가지로 너무 많습니다"),
    ],
)
def test_a_table_that_cannot_be_trained_on_gets_its_cause(table_of, rows, rename, cause):
    with pytest.raises(CourseError, match=cause):
        project.prepare(table_of(rows), rename)


def test_only_the_example_is_marked_as_model_written(table_of):
    example = project.prepare(corpora.read_labelled_table(project.EXAMPLE))
    assert "모델이 작성" in project.split_table(example).name and len(example.rows) == 420
    assert project.split_table(table_of(ROWS)).name == "내 표.csv"


def test_the_language_decides_the_tokens():
    assert project.detect_language(["good film"] * 20 + ["좋다"]) == "en"
    assert project.detect_language(["good film", "SF 영화"]) == "ko"
    assert project.tokenize(["It's GOOD, truly"], "en", 3) == [["it's", "good", ","]]
    assert project.tokenize(["영화가 좋다"], "ko", 9) == [["영화", "가", "좋", "다"]]


@pytest.mark.parametrize("classes", [("부정", "긍정"), ("부정", "긍정", "중립")])
def test_a_text_is_predicted_alike_alone_and_among_others(classes):
    classifier = small_classifier(classes)
    together = classifier.predict(TEXTS)
    alone = pd.concat([classifier.predict([text]) for text in TEXTS], ignore_index=True)
    pd.testing.assert_frame_equal(together, alone, atol=1e-5)
    assert [label in classes for label in together["예측"]] == [True] * 3 + [False] * 2
    assert together["확률"][3:].isna().all() and classifier.predict([]).empty


def test_a_new_process_with_another_locale_predicts_the_same(classifier, tmp_path):
    classifier.save(tmp_path / "model.keras")
    code = (
        "from utils.project import TextClassifier; import json;"
        "c = TextClassifier.load('model.keras');"
        f"print(json.dumps([c.classes, c.probabilities(c.tokens({TEXTS!a})).tolist()]))"
    )
    variables = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=variables)
    classes, probabilities = json.loads(printed)
    assert tuple(classes) == classifier.classes
    assert np.allclose(probabilities, classifier.probabilities(classifier.tokens(TEXTS)), atol=1e-6)


def test_a_file_of_every_format_so_far_opens_and_predicts_as_it_did():
    for version in range(1, project.classifier.FORMAT_VERSION + 1):
        stored = project.TextClassifier.load(FIXTURES / f"classifier_v{version}.keras")
        expected = json.loads((FIXTURES / f"classifier_v{version}.json").read_bytes())
        found = stored.probabilities(stored.tokens(expected["texts"]))
        assert np.allclose(found, expected["probabilities"], atol=1e-5)
        assert list(stored.classes) == expected["classes"]


@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_model(classifier, tmp_path, monkeypatch, fault):
    def fail(*_):
        raise fault

    path = tmp_path / "model.keras"
    path.write_bytes(b"the good one")
    monkeypatch.setattr(project.classifier.json, "dumps", fail)
    with pytest.raises((CourseError, KeyboardInterrupt)):
        classifier.save(path)
    assert path.read_bytes() == b"the good one" and list(tmp_path.iterdir()) == [path]


@pytest.mark.filterwarnings("ignore:The object being serialized")
def test_a_model_that_would_not_open_again_is_not_saved(tmp_path):
    with pytest.raises(CourseError, match="다시 열 수 없는"):
        small_classifier(middle=layers.Lambda(lambda x: 2 * x)).save(tmp_path / "model.keras")
    assert not list(tmp_path.iterdir())


def test_a_model_is_not_paired_with_another_vocabulary_or_other_classes(classifier):
    for change in ({"vocabulary": Vocabulary(["영화"])}, {"classes": ("부정", "긍정")}):
        with pytest.raises(CourseError, match="맞지 않습니다"):
            replace(classifier, **change)


def test_a_missing_damaged_or_newer_file_is_explained(tmp_path):
    path = tmp_path / "model.keras"
    with pytest.raises(CourseError, match="파일이 없습니다"):
        project.TextClassifier.load(path)
    path.write_bytes((FIXTURES / "classifier_v1.keras").read_bytes()[:-200])
    with pytest.raises(CourseError, match="손상된"):
        project.TextClassifier.load(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("dlnlp.json", '{"format": 99}')
    with pytest.raises(CourseError, match="업데이트"):
        project.TextClassifier.load(path)


def test_predictions_keep_every_row_and_cell_as_text(classifier, tmp_path):
    texts = ["=1+1 영화", "+영화", "@정말", "{=SUM(A1)}", "<r>영화 & 1</r>", "영화\x1b\n좋다", ""]
    cells = pd.DataFrame({"=번호": [f"00{n}" for n in range(7)], "리뷰": texts, "예측": "옛것"})
    cells.to_csv(tmp_path / "new.csv", index=False)
    labelled = project.label_table(classifier, corpora.read_unlabelled_table(tmp_path / "new.csv"))
    project.write_workbook(labelled, tmp_path / "예측.xlsx")

    sheet = openpyxl.load_workbook(tmp_path / "예측.xlsx").active
    assert {c.data_type for column in sheet["A:D"] for c in column if c.value} == {"s"}
    assert sheet["E2"].value == pytest.approx(classifier.predict(texts[:1])["확률"][0])
    again = corpora.read_unlabelled_table(tmp_path / "예측.xlsx").cells.reset_index(drop=True)
    assert list(again.columns) == [*cells.columns, "새 예측", "새 확률"]
    assert again[cells.columns].equals(cells)
    assert list(again["새 예측"]) == list(classifier.predict(texts)["예측"])


def test_a_text_too_long_for_a_cell_is_visibly_cut(tmp_path):
    project.write_workbook(pd.DataFrame({"글": ["가😀" * 20_000]}), tmp_path / "long.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "long.xlsx").active["A2"].value
    assert cell.endswith("(잘림)") and len(cell.encode("utf-16-le")) <= 2 * 32_767


def test_each_run_gets_a_new_folder_and_none_among_the_lessons(table_of, tmp_path, monkeypatch):
    own, example = table_of(ROWS), corpora.read_labelled_table(project.EXAMPLE)
    first, second = (project.new_results_folder(own) for _ in range(2))
    assert first != second and first.parent == second.parent == own.path.parent
    monkeypatch.chdir(tmp_path)
    assert project.new_results_folder(example) == Path("campus_requests_results_1")
    monkeypatch.chdir(course.find("42").path.parent)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert project.new_results_folder(example).is_relative_to(tmp_path)


@pytest.mark.slow
def test_the_lesson_learns_two_english_classes_from_a_students_workbook(tmp_path):
    messages = pd.read_csv(settings.SAMPLES / "sms_spam/spam.csv", encoding="latin1")
    messages[["v1", "v2"]].to_excel(tmp_path / "문자.xlsx", index=False)
    notebook = nbformat.read(course.find("42").path, 4)
    cell = next(cell for cell in notebook.cells if cell.source.startswith("TABLE = "))
    cell.source += f"\nTABLE = NEW_TABLE = {str(tmp_path / '문자.xlsx')!r}"
    nbformat.write(notebook, tmp_path / "42_mine.ipynb")

    running.run(course.all_lessons(tmp_path)[0], print)
    assert project.TextClassifier.load(tmp_path / "문자_results_1/model.keras").language == "en"
    labelled = pd.read_excel(tmp_path / "문자_results_1/predictions.xlsx")
    assert len(labelled) == len(messages) and (labelled["예측"] == labelled["v1"]).mean() > 0.95
