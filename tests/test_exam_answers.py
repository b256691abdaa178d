"""Reading and marking what a student types."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from utils import questions
from utils.exam import Mark
from utils.exam.blanks import Choice, Essay, FreeText, Merge, Number, Numbers, Tags, Tokens
from utils.exam.concepts import as_problem

# A blank; then what is right, what is wrong, and what the student must judge, between bars.
CASES = [
    (
        Number("", Fraction(1, 2)),
        "1/2|0.5|50%|.5|0.50|２／４|０．５|５０％| 1 / 2 |50 %|0. 5|½|5e-1|5×10^-1|+0.5|0.5.|"
        "\u30000.5\u200b|약 0.5|0.5입니다|F1 = 1/2 = 0.5|= 0.5|(1/2)",
        "0.51|5|50|-0.5|2/1|0.5%|x = 0.4",
        "1/0|0,5|1-0.5|절반|0.5 0.5|0.4 = 0.5|0.5 또는 0.4|nan|inf|1e999999999|9**9**9|.|%",
    ),
    (
        Number("", 2480),
        "2480|2,480|2,480개|2 480|2, 480 개|2480.0|4×620 = 2480",
        "2481|2.480|248",
        "4*620|24 80|2,48,0|2천480|620 = 620×4",
    ),
    (Number("", 102), "102", "100", "10²"),
    (Number("", Fraction(11, 2)), "5.5", "5", "1½|1 1/2"),
    (Number("", -3), "-3|−3|－３|- 3|–3|6/-2", "3", "--3"),
    (
        Number("", Fraction(2, 3), may_round=True),
        "2/3|4/6|0.67|0.667|0.666|0.6666667|67%|66.7%|67/100|2/3 ≈ 0.67",
        "0.66|0.7|0.68|41/61",
        "0.666…",
    ),
    (Number("", Fraction(1, 8), may_round=True), "0.125|0.13|12.5%", "0.12|0.1", "팔분의 일"),
    (Number("", Fraction(-1, 8), may_round=True), "-0.125|-0.13", "-0.12|0.13", "?"),
    (Number("", 0.66496, may_round=True), "0.66|0.665|0.6650", "0.67", "exp(-0.408)"),
    (Number("", Fraction(1, 640)), "0.0015625|1.5625e-3", "0|0.0016", "640^-1"),
    (
        Numbers("", (3, 3)),
        "(3, 3)|3x3|3X3|3×3|3 x 3|3*3|3,3|3 3|[3, 3]|（３，３）|３ｘ３|( 3 ,3 , )",
        "3|9|(3, 3, 1)|(3, 4)",
        "(None, 3, 3)|3행 3열|(3, 1x3)|3(1, 1)",
    ),
    (Numbers("", (2, 5)), "h = (2, 5)|(2, 5) = 2x5", "h = (2, 6)", "(9, 9) = (2, 5)|2x5 = 10"),
    (Numbers("", (8, 128)), "8,128|(8,128)", "128,8", "(8, 2*64)"),
    (Numbers("", (3000, 100)), "(3,000, 100)|3,000 x 100|3000,100", "(300, 100)", "(3k, 100)"),
    (Numbers("", (1, 1, 0)), "110|1 1 0", "11|101", "T T F"),
    (
        Numbers("", (Fraction(1, 3), -2), may_round=True),
        "(1/3, -2)|0.33 −2|1 / 3, - 2|33.3 %, -2.00",
        "0.3, -2|-2, 1/3",
        "1/3 × (1, -6)",
    ),
    (
        Tags("", ["B-PER", "O", "O"]),
        "B-PER O O|b-per, o, o|['B-PER', 'O', 'O']|B - PER  O O|B_PER 0 0|"
        "Ｂ－ＰＥＲ Ｏ Ｏ|B-PER OO",
        "B-PER O|I-PER O O|B O O",
        "철수/B-PER 가/O 왔다/O",
    ),
    (Tags("", "BIO"), "BIO|B I O|B-I-O|B→I→O|B -> I -> O", "BOO|B I I", "1 2 3"),
    (Tokens("", ["play", "##ing"]), "play ##ing|play, ## ing", "playing|play ing", "play와 ing"),
    (Tokens("", ["[UNK]"]), "[UNK]|unk|<unk>", "play [UNK]", "모름"),
    (Merge("", ("es", "t")), "es+t|(es, t)|est|es + t → est", "e+st|t+es", "es+t (9)"),
    (Choice("", ["가", "나"], "나"), "2|②|② 나", "1|①|① 가", "아마도"),
    (FreeText("", "2,480개"), "2480|2,480 개|２４８０", "2400|620개", "4×620|약 2500|2.48천"),
    (FreeText("", "0.33"), "0.33|33%|33/100", "", "1/3|0.4"),
    (FreeText("", "15%"), "15 %|0.15", "", "15|12%"),
    (FreeText("", "90"), "90", "80", "90%"),
    (FreeText("", "약 110개"), "약 110개", "", "109"),
    (FreeText("", "7, 256, 512"), "7 256 512|7차원, 256차원, 512차원", "", "7256512|7, 256, 256"),
    (FreeText("", "(8, 128), (8, 30, 128)"), "(8,128),(8,30,128)", "", "(8, 64), (8, 30, 64)"),
    (FreeText("", "정상 90통, 스팸 10통"), "정상  90통, 스팸 10통.", "", "90, 10|스팸 10, 정상 90"),
    (FreeText("", "`player ##s`"), "player ##s", "", "player, ##s|play ##ers"),
    (Essay("", "모범 답안"), "", "", "모범 답안|내 답안"),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: type(case[0]).__name__)
def test_marks(case):
    blank, *groups = case
    for mark, group in zip((Mark.RIGHT, Mark.WRONG, Mark.UNDECIDED), groups, strict=True):
        marks = {typed: blank.mark(typed) for typed in group.split("|") if typed}
        assert marks == dict.fromkeys(marks, mark)
    assert blank.mark(" \u3000") == Mark.EMPTY


@given(st.text() | st.text("0123456789 ,./-+e%x()=^#", max_size=12))
def test_any_text_gets_a_mark(typed):
    assert all(blank.mark(typed) in Mark for blank, *_ in CASES)


@given(st.fractions(-1000, 1000, max_denominator=500), st.integers(1, 9), st.integers(2, 8))
def test_every_way_to_write_a_value_is_right(value, factor, places):
    assert Number("", value).mark(f"{value.numerator * factor}/{value.denominator * factor}") == (
        Mark.RIGHT
    )
    blank = Number("", value, may_round=True)
    for typed in (f"{float(value):.{places + 1}f}", f"{100 * float(value):.{places}f}%"):
        assert blank.mark(typed) == Mark.RIGHT
    assert blank.mark(f"{float(value) + 0.011:.{places + 2}f}") == Mark.WRONG


def test_code_is_not_run_and_a_long_answer_is_not_read(tmp_path):
    trace = tmp_path / "ran"
    for typed in (f"open({str(trace)!r}, 'w').write('3')", "3" * 100_000):
        assert all(blank.mark(typed) == Mark.UNDECIDED for blank, *_ in CASES)
    assert not trace.exists()


def test_the_banks_own_answers_are_right_and_its_wrong_choices_wrong():
    for question in questions.bank():
        (blank,) = as_problem(question, seed=3).blanks
        expected = Mark.UNDECIDED if question.kind == "essay" else Mark.RIGHT
        assert question.answer in blank.key() and blank.mark(blank.key()) == expected, question.id
        if question.wrong:
            marks = [blank.mark(option) for option in blank.numbered()]
            assert marks.count(Mark.WRONG) == len(question.wrong), question.id
