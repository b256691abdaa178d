"""Boxes, sliders, tables and figures."""

import warnings
from html.parser import HTMLParser

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from utils import display, text
from utils.display import widgets
from utils.scores import Score

SCRIPT = "<script>alert(1)</script> $x$ & <img src=x>"


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def classify(sentence):
    tokens = text.morphemes(sentence)
    return display.verdict([0.8], ("부정", "긍정"), tokens, {"영화"})


@pytest.fixture
def shown(monkeypatch):
    plt.switch_backend("agg")
    things = []
    monkeypatch.setattr(widgets, "show_widget", lambda widget, still: things.append(widget))
    for module in ("widgets", "tables"):
        monkeypatch.setattr(
            f"utils.display.{module}.display", lambda data, raw: things.append(data)
        )
    yield things
    plt.close("all")


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("", "비어 있습니다"),
        (" \u3000\u200b", "비어 있습니다"),
        ("!!!", "아는 단어가 하나도 없"),
        ("😀😀", "아는 단어가 하나도 없"),
        ("영화 " * 10_000, "너무 깁니다"),
        ("이 영화", "긍정 80.0%"),
    ],
    ids=["empty", "spaces", "marks", "emoji", "long", "ordinary"],
)
def test_typing_gets_a_prediction_or_a_plain_message(shown, typed, expected):
    display.sentence_box(classify, [])
    field, panel = shown[-1].children
    field.value = typed
    assert expected in Page(panel.value).text


@pytest.mark.parametrize(
    "reply",
    [
        display.notice(SCRIPT),
        display.verdict([0.8], ("a", "b"), [SCRIPT], [SCRIPT]),
        display.tagged([SCRIPT], [SCRIPT], []),
        display.chips(SCRIPT, [SCRIPT], []),
        display.reply(SCRIPT, SCRIPT),
        display.alignment([[1.0]], [SCRIPT], [SCRIPT]),
        display.entities([SCRIPT, "x"], [f"B-{SCRIPT}", "O"]),
    ],
)
def test_a_students_text_stays_text_in_a_reply(reply):
    page = Page(reply.data)
    assert SCRIPT in page.text and not {"script", "img"} & set(page.tags)
    assert "$x$" not in reply.data


def test_a_students_text_stays_text_in_examples_and_tables(shown):
    display.sentence_box(classify, [SCRIPT])
    display.table([{SCRIPT: SCRIPT}])
    for page in (Page(shown[0]["text/html"]), Page(shown[-1]["text/html"])):
        assert SCRIPT in page.text and not {"script", "img"} & set(page.tags)


def test_each_entity_is_one_highlight():
    page = Page(display.entities([*"abcd"], ["B-PER", "I-PER", "O", "I-LOC"]).data)
    assert page.tags.count("span") == 2 and page.text == "a b PER c d LOC"


def test_a_slider_redraws_and_leaves_no_figure_open(shown):
    display.slider(lambda size: display.heatmap(np.eye(size)), size=("size", [2, 3], 2))
    control, picture = shown[-1].children
    first = picture.value
    control.value = 3
    assert picture.value != first and not plt.get_fignums()


def test_hangul_the_minus_sign_and_the_word_marker_have_glyphs(shown):
    display.use_course_style()
    display.bars({"한글 ▁": -1, "$5 and $^": 2})
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        plt.gcf().canvas.draw()
        plt.title("😺🦜")
        with pytest.raises(UserWarning, match="missing from font"):
            plt.gcf().canvas.draw()


def test_the_confusion_matrix_has_the_truth_in_rows_and_pools_rare_classes(shown):
    display.confusion_matrix([0, 0, 0, 1, 2], [0, 0, 2, 0, 1], "abc", most=1)
    assert [label.get_text() for label in plt.gca().texts] == ["2", "1", "1", "1"]
    assert [label.get_text() for label in plt.gca().get_yticklabels()] == ["a", "그 밖"]


@pytest.mark.parametrize("longest", [1, 79, 400, 2471])
def test_the_histogram_counts_the_longest_documents_too(shown, longest):
    display.length_histogram(["x"] * 7 + ["x" * longest] * 3)
    assert sum(bar.get_height() for bar in plt.gca().patches) == 10


def test_a_score_chart_has_two_rows_at_least_and_keeps_a_label_as_text(shown):
    def score(name, value, parameters):
        return Score(name, not parameters, "표", 9, "accuracy", value, 0, 100, 1, parameters)

    display.compare_scores([score("찍기", 5, 0), score("항상 '$$'", 50, 0), score("CNN", 90, 9)])
    plt.gcf().canvas.draw()
    assert [label.get_text() for label in plt.gca().get_yticklabels()] == ["항상 '$$'", "CNN"]


def test_a_long_mistake_without_spaces_is_still_shown(capsys):
    rows = pd.DataFrame({"text": ["가" * 400], "label": [0]})
    display.worst_mistakes(rows, [[0.9]], ["부정", "긍정"])
    assert "가" * 300 + " …" in capsys.readouterr().out
