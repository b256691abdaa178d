"""A student's table, saved in every way that people save one."""

import csv
import io
import unicodedata
import zipfile

import openpyxl
import pytest
import xlsxwriter
from hypothesis import example, given
from hypothesis import strategies as st

from utils.corpora import read_labelled_table, read_labelled_text, read_unlabelled_table, sheets
from utils.errors import CourseError

ROWS = [
    ("정말 재미있다, 또 보고 싶다", "긍정"),
    ('그가 "최악"이라고 했다; 동감', "부정"),
    ("첫 줄\n둘째 줄", "긍정"),
    ("NA", "부정"),
    ("=1+1 똠방각하 뷁", "긍정"),
    ("지루해서 잠이 왔다 ㅠㅠ", "부정"),
    ("007", "긍정"),
    ("null", "부정"),
]
TABLE = [("리뷰", "감성"), *ROWS]
PLAIN = [(f"{n}번째로 본 영화입니다", "ab"[n % 2]) for n in range(8)]


def delimited(rows, delimiter=",", encoding="utf-8", line_end="\r\n", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=line_end, **options).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(**named_sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"strings_to_formulas": False, "in_memory": True}) as book:
        for name, rows in named_sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def pairs(frame):
    return list(zip(frame["text"], frame["label"], strict=True))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "내 표.csv"

    def save(content):
        content = delimited(content) if isinstance(content, list) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


PIECES = [
    *"가똠뷁힣ㅋㅠ漢♡aZ0 ,;\t\"'\\=#",
    "\n",
    "영화 ",
    "좋아요",
    "NA",
    '""',
    "ㅋㅋㅋㅋ",
    "^^;;",
]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).map(str.strip)
# A cell whose every line has a tab cannot be told from rows between two stray quotes.
texts = texts.filter(lambda text: text and not ("\n" in text and "\t" in text))
writers = st.one_of(
    st.just(lambda rows: workbook(Sheet1=rows)),
    st.builds(
        lambda **options: lambda rows: delimited(rows, **options),
        delimiter=st.sampled_from(",;\t"),
        encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp949", "utf-16"]),
        line_end=st.sampled_from(["\r\n", "\n"]),
        quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ),
)


@given(
    st.lists(texts, min_size=6, max_size=20),
    writers,
    st.permutations(range(3)),
    st.sampled_from([[], [["영화 리뷰, 2학기"], []], [[], ["작성일", "3월 2일", ""]]]),
    st.sets(st.integers(0, 20), max_size=3),
    st.sampled_from([("리뷰", "평점", "번호"), ("Review Text", " LABEL", "review_id")]),
)
def test_every_row_comes_back_however_it_was_saved(saved, cells, write, order, title, gaps, names):
    expected = [(text, ("좋음", "나쁨")[n % 2]) for n, text in enumerate(cells)]
    rows = [names, *((*pair, str(n)) for n, pair in enumerate(expected))]
    rows = [[row[place] for place in order] for row in rows]
    for gap in gaps:
        rows.insert(gap, [""] * (gap % 4))
    table = read_labelled_table(saved(write(title + rows)))
    assert pairs(table.rows) == expected
    assert [(title + rows)[n - 1][order.index(0)] for n in table.rows.index] == cells


@given(
    st.lists(st.tuples(st.sampled_from(["", " ", "글 하나"]), st.sampled_from(["", "a", "#N/A"])))
)
def test_every_row_is_either_used_or_accounted_for(saved, extra):
    rows = [("text", "label"), *PLAIN, *extra]
    table = read_labelled_table(saved(rows))
    accounted = [*table.rows.index, *(n for found in table.left_out.values() for n in found)]
    assert sorted(accounted) == [n for n, row in enumerate(rows, 1) if "".join(row).strip()][1:]
    assert len(table.rows) == len(PLAIN) + extra.count(("글 하나", "a"))


@given(st.binary(max_size=200) | st.text(',;\t"\n\r가a1 ', max_size=60).map(str.encode))
@example(b"PK\x03\x04 cut short")
@example(b"\xef\xbb\xbf")
def test_any_bytes_give_a_table_or_a_message(saved, content):
    for read in (read_labelled_table, read_unlabelled_table):
        try:
            assert len(read(saved(content)).rows)
        except CourseError as error:
            assert "세요" in str(error)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_encodings_and_delimiters(saved, encoding, delimiter):
    frame = read_labelled_text(saved(delimited(TABLE, delimiter, encoding)))
    assert pairs(frame) == ROWS and list(frame.index) == list(range(len(ROWS)))


def test_hangul_from_a_mac_is_composed(saved):
    decomposed = unicodedata.normalize("NFD", delimited(TABLE).decode())
    assert pairs(read_labelled_text(saved(decomposed), "리뷰", "감성")) == ROWS


def test_one_korean_row_at_the_end_of_a_long_english_file_is_not_garbled(saved):
    rows = [("text", "label"), *((f"plain row {n}", "ab"[n % 2]) for n in range(20_000))]
    path = saved(delimited([*rows, ("끝에 있는 한글", "a")], encoding="cp949"))
    try:
        frame = read_labelled_text(path)
    except CourseError as error:
        assert 'encoding="cp949"' in str(error)
        frame = read_labelled_text(path, encoding="cp949")
    assert frame["text"].iloc[-1] == "끝에 있는 한글"


def test_the_encoding_may_be_spelt_as_in_pandas(saved):
    path = saved(delimited(TABLE, encoding="utf-8-sig"))
    assert pairs(read_labelled_text(path, encoding="utf-8-sig")) == ROWS


def test_a_western_file_is_never_taken_for_korean(saved):
    rows = [("text", "label"), *((f"it’s film number {n}", "ab"[n % 2]) for n in range(8))]
    path = saved(delimited(rows, encoding="cp1252"))  # ’s is also 뭩 in CP949
    with pytest.raises(CourseError, match="가릴 수 없습니다"):
        read_labelled_text(path)
    assert pairs(read_labelled_text(path, encoding="cp1252")) == rows[1:]
    rows.append(("the café was shut", "a"))
    assert pairs(read_labelled_text(saved(delimited(rows, encoding="cp1252")))) == rows[1:]


def test_spellings_of_one_label_are_merged_and_reported(saved, capsys):
    labels = ["Spam", "Spam", " SPAM\u00a0", "5", "5.0", "5 ", "NA", "NA", "na"]
    frame = read_labelled_text(saved([("text", "label"), *((f"a {x}", x) for x in labels)]))
    assert list(frame["label"]) == ["Spam"] * 3 + ["5"] * 3 + ["NA"] * 3
    assert "'na' → 'NA'" in capsys.readouterr().err


def test_what_is_left_out_is_said_with_its_row_and_repeats_stay(saved, capsys):
    rows = [*TABLE, ("", "긍정"), ("레이블 없는 글",), ("\ufeff리뷰", "감성"), ROWS[0]]
    assert pairs(read_labelled_text(saved(rows))) == [*ROWS, ROWS[0]]
    said = capsys.readouterr().err
    assert "글이 없음 1개(10행)" in said and "레이블이 없음 1개(11행)" in said and "(12행)" in said


@pytest.mark.parametrize(
    "quoted", [['"열고 안 닫음'], ['"명작" 이라더니'], ['"여기서 열고', '닫음"']]
)
def test_stray_quotes_in_a_tab_separated_file_lose_no_row(saved, quoted):
    rows = [*PLAIN[:4], *((text, "a") for text in quoted), *PLAIN[4:]]
    content = "".join(f"{text}\t{label}\n" for text, label in [("text", "label"), *rows])
    assert pairs(read_labelled_text(saved(content))) == rows


@pytest.mark.parametrize("delimiter", ",\t")
def test_a_table_without_a_header_keeps_its_first_row(saved, delimiter):
    rows = [(label, text) for text, label in PLAIN]
    assert pairs(read_labelled_text(saved(delimited(rows, delimiter)))) == PLAIN


def test_labels_that_sound_like_column_names_are_not_a_header(saved):
    rows = [(f"{n}번 손님의 후기", ("평점", "배송")[n % 2]) for n in range(8)]
    assert pairs(read_labelled_text(saved(rows))) == rows


def test_commas_in_every_text_do_not_hide_the_tabs(saved):
    rows = [(f"하나, 둘, 셋, {n}", "ab"[n % 2]) for n in range(8)]
    assert pairs(read_labelled_text(saved(delimited([("제목",), *rows], "\t")))) == rows


@pytest.mark.parametrize("names", [("v2", "v1"), ("intent", "label"), ("수업은 어땠나요?", "반")])
def test_unusual_names_are_told_apart_by_their_cells(saved, names):
    rows = [(n, label, text) for n, (text, label) in enumerate(PLAIN)]
    assert pairs(read_labelled_text(saved([("id", *names[::-1]), *rows]))) == PLAIN


@pytest.mark.parametrize(
    ("names", "options", "candidates"),
    [
        (("제목", "본문", "평점", "비고"), {"text": "본문"}, "'제목', '본문'\ntext="),
        (("제목", "상세", "평점", "비고"), {"text": "상세"}, "'제목', '상세'\ntext="),
        (("비고", "리뷰", "평점", "감성"), {"label": " 평점"}, "'평점', '감성'\nlabel="),
        (("리뷰", "리뷰", "평점", "비고"), {"text": "리뷰 B열"}, "'리뷰 A열', '리뷰 B열'"),
    ],
)
def test_ambiguous_columns_are_named_and_can_be_chosen(saved, names, options, candidates):
    path = saved([names, *((f"다른 {t}", t, label, label * 2) for t, label in PLAIN)])
    with pytest.raises(CourseError, match=candidates):
        read_labelled_text(path)
    assert pairs(read_labelled_text(path, **options)) == PLAIN


def test_text_that_spilled_into_a_column_without_a_name_is_pointed_out(saved):
    rows = [
        ("v1", "v2", ""),
        *((x, text, "") for text, x in PLAIN * 2),
        ("a", "앞 토막", "뒤 토막"),
    ]
    table = read_labelled_table(saved([*rows, *((x, f"또 {t}", "") for t, x in PLAIN)]))
    assert table.chosen["text"] == "v2" and "1개(18행)" in table.notes()[0]


def test_a_workbooks_numbers_and_line_ends_are_read_as_excel_shows_them(saved):
    rows = [("리뷰", "평점"), *((f"윗줄\r\n{n}", (1.0, 4.5)[n % 2]) for n in range(6)), (1004, "1")]
    frame = read_labelled_text(saved(workbook(Sheet1=rows)))
    assert pairs(frame)[-3:] == [("윗줄\n4", "1"), ("윗줄\n5", "4.5"), ("1004", "1")]


def test_the_sheet_with_the_table_is_found_or_asked_for(saved):
    table = read_labelled_table(saved(workbook(안내=[["읽어 보세요"]], 자료=TABLE, 빈칸=[])))
    assert pairs(table.rows) == ROWS and "읽지 않은 시트: '안내'" in table.notes()
    path = saved(workbook(봄=TABLE, 가을=[TABLE[0], *PLAIN]))
    with pytest.raises(CourseError, match="'봄', '가을'"):
        read_labelled_text(path)
    assert pairs(read_labelled_text(path, sheet="가을")) == PLAIN


def test_rows_beyond_a_workbooks_stated_range_are_read(saved):
    content = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(a=TABLE))) as old,
        zipfile.ZipFile(content, "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'ref="A1:B9"', b'ref="A1:B2"'))
    assert openpyxl.load_workbook(content, read_only=True).active.max_row == 2
    assert pairs(read_labelled_text(saved(content.getvalue()))) == ROWS


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", {}, "비어 있습니다"),
        (TABLE[:1], {}, "너무 적어서"),
        (TABLE[:4], {}, "너무 적어서"),
        ([TABLE[0], *ROWS[::2]], {}, "'긍정' 한 가지뿐"),
        ([("리뷰",), *((text,) for text, _ in PLAIN)], {}, "레이블이 든 열을 찾지 못했"),
        ([("리뷰", "감성", "반"), *((t, "", x) for t, x in PLAIN)], {}, "레이블이 없음 8개"),
        (TABLE, {"label": "평점"}, "'평점' 열이 없습니다. 후보: '리뷰', '감성'"),
        (TABLE, {"text": "리뷰", "label": "리뷰"}, "같은 열"),
        (TABLE, {"encoding": "korean?"}, "encoding"),
        (delimited(TABLE) + "좋다, 정말,긍정\n".encode(), {}, "10행의 칸이 3개"),
        (delimited(TABLE) + '"열고,긍정\n끝,부정\n'.encode(), {}, "10행의 큰따옴표"),
        (delimited(TABLE).replace("정말".encode(), b"\xec\xa0"), {}, "깨져"),
        (delimited(TABLE) + delimited(ROWS, encoding="cp949"), {}, "깨져"),
        (workbook(a=TABLE)[:-100], {}, "손상"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), {}, "옛 형식"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_table_that_cannot_be_used_gets_its_cause(saved, content, options, cause):
    with pytest.raises(CourseError, match=cause):
        read_labelled_text(saved(content), **options)


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    with pytest.raises(CourseError, match="파일이 없습니다.*없음.csv"):
        read_labelled_text(tmp_path / "없음.csv")
    with pytest.raises(CourseError, match="폴더입니다"):
        read_labelled_text(tmp_path)


@pytest.mark.parametrize("content", [delimited(TABLE), workbook(a=TABLE)], ids=["csv", "xlsx"])
@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_ROWS", 8), ("MAX_CELLS", 17), ("MAX_BYTES", 99)]
)
def test_a_table_past_a_limit_is_refused(saved, monkeypatch, content, limit, value):
    monkeypatch.setattr(sheets, limit, value)
    with pytest.raises(CourseError, match="너무 큽니다"):
        read_labelled_text(saved(content))


def test_a_small_workbook_that_unpacks_past_the_limit_is_refused(saved, monkeypatch):
    content = workbook(a=TABLE)
    monkeypatch.setattr(sheets, "MAX_BYTES", len(content))
    with pytest.raises(CourseError, match="압축을 푼 크기"):
        read_labelled_text(saved(content))


@pytest.mark.parametrize("header", [[], ["리뷰"]])
def test_a_plain_list_to_label_keeps_every_line_whole(saved, header):
    lines = ["배송이 빨라서 남기는 후기", "좋다, 정말 좋다", '"명작"은 아님', "그럭저럭"]
    assert list(read_unlabelled_table(saved("\n".join(header + lines))).rows["text"]) == lines


def test_a_table_to_label_keeps_its_empty_texts_and_other_columns(saved):
    table = read_unlabelled_table(saved([("번호", "리뷰"), ("01", "좋다"), ("02", "")]))
    assert list(table.rows["text"]) == ["좋다", ""] and list(table.cells["번호"]) == ["01", "02"]
