"""A CSV, TSV or xlsx file as rows of text cells, numbered as Excel numbers them."""

import csv
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from utils.errors import CourseError

MAX_ROWS = 1_048_576  # what a sheet holds in Excel
MAX_COLUMNS = 1_000
MAX_CELLS = 20_000_000
MAX_BYTES = 300_000_000  # of the file, and of a workbook once unpacked
HEADER_SEARCH_ROWS = 30

Row = tuple[str, ...]
HeaderTest = Callable[[Sequence[str]], bool]

_ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp949": "CP949", "cp1252": "CP1252"}
_DELIMITERS = {"\t": "탭", ";": "세미콜론", ",": "쉼표"}
_NO_DELIMITER = "\ud800"  # no decoded text holds a surrogate
_SAMPLE_CHARACTERS = 100_000
_OLD_OR_LOCKED_WORKBOOK = b"\xd0\xcf\x11\xe0"
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")
_SAVE_AGAIN = "엑셀에서 'Excel 통합 문서(.xlsx)'나 'CSV UTF-8'로 다시 저장하세요."


@dataclass(frozen=True)
class Sheet:
    name: str
    form: str  # how it was read, for the student to check
    rows: list[Row]  # empty ones too, so that row n of the file is rows[n - 1]
    is_delimited: bool


def is_blank(row: Sequence[str]) -> bool:
    return not "".join(row).strip()


def first_rows(rows: Iterable[Row]) -> list[tuple[int, Row]]:
    """The rows among which a header is looked for, each with its index."""
    filled = ((index, row) for index, row in enumerate(rows) if not is_blank(row))
    return list(islice(filled, HEADER_SEARCH_ROWS))


def read_sheets(path: Path, is_header: HeaderTest, encoding: str | None = None) -> list[Sheet]:
    """A workbook's visible sheets, or a text file as one sheet. The content decides which."""
    if path.is_dir():
        raise CourseError(f"파일이 아니라 폴더입니다: {path}\nCSV나 xlsx 파일의 경로를 적으세요.")
    try:
        if not path.is_file():
            raise CourseError(
                f"파일이 없습니다: {path.absolute()}\n경로와 확장자를 확인하세요. "
                'Windows 경로는 r"C:\\자료\\리뷰.xlsx"처럼 앞에 r을 붙입니다.'
            )
        _check_size(path.stat().st_size)
        content = path.read_bytes()
    except OSError as error:
        raise CourseError(
            f"파일을 열 수 없습니다({error.strerror}): {path}\n엑셀에서 닫은 뒤 다시 실행하세요."
        ) from None
    if content.startswith(_OLD_OR_LOCKED_WORKBOOK):
        raise CourseError(f"옛 형식(.xls)이거나 암호가 걸린 파일입니다: {path.name}\n{_SAVE_AGAIN}")
    if content.startswith(b"PK\x03\x04"):
        return _read_workbook(content)
    return [_read_delimited(content, is_header, encoding)]


def too_large(limit: str) -> CourseError:
    return CourseError(f"표가 너무 큽니다. {limit}까지 읽습니다. 일부만 따로 저장해서 쓰세요.")


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise too_large(f"{MAX_BYTES // 10**6}MB(xlsx는 압축을 푼 크기)")


def _collect(records: Iterable[Sequence[str]], rows: list[Row]) -> list[Row]:
    """Append to `rows`, whose length then tells the caller where an error arose."""
    cells = 0
    for record in records:
        rows.append(tuple(record))
        cells += len(record)
        if len(rows) > MAX_ROWS or cells > MAX_CELLS:
            raise too_large(f"{MAX_ROWS:,}행, {MAX_CELLS:,}칸")
    return rows


def _read_workbook(content: bytes) -> list[Sheet]:
    import openpyxl

    def read(sheet: Any) -> Sheet:
        sheet.reset_dimensions()  # some programs state a smaller range than they fill
        rows = _collect((list(map(_cell_text, row)) for row in sheet.values), [])
        return Sheet(sheet.title, f"xlsx, '{sheet.title}' 시트", rows, is_delimited=False)

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_size(sum(member.file_size for member in archive.infolist()))
        # openpyxl warns of styles and drop-down lists, which do not concern us.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(io.BytesIO(content), True, data_only=True)) as book,
        ):
            return [read(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except CourseError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        LookupError,
        OSError,
        SyntaxError,
        TypeError,
        ValueError,
    ):
        raise CourseError(f"xlsx 파일이 아니거나 손상되었습니다. {_SAVE_AGAIN}") from None


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that Excel shows
    return "" if value is None else str(value)


def _decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    import charset_normalizer

    # The library drops a byte order mark by itself, and does not know pandas' name for that.
    codec = encoding and re.sub("[-_]sig$", "", encoding.lower())
    # Reviews are full of ㅋㅋ and ^^;;, which the default threshold would take for mojibake.
    matches = charset_normalizer.from_bytes(
        content,
        cp_isolation=[codec] if codec else list(_ENCODINGS),
        threshold=100 if encoding else 1,
        preemptive_behaviour=False,
    )
    best = matches.best()
    if best is None or str(best).count("\0") > len(content) / 50:
        cause = f'encoding="{encoding}"이(가) 맞지 않거나' if encoding else "표 파일이 아니거나"
        raise CourseError(f"{cause} 글자가 깨져 있습니다. {_SAVE_AGAIN}")
    if best.encoding == "cp1252" and any(match.encoding == "cp949" for match in matches):
        raise CourseError(
            "한국어(CP949) 파일인지 서유럽어(CP1252) 파일인지 가릴 수 없습니다. "
            f'encoding="cp949"나 encoding="cp1252"를 적거나, {_SAVE_AGAIN}'
        )
    return str(best), _ENCODINGS.get(best.encoding, best.encoding)


def _records(text: str, delimiter: str, **options: Any) -> Iterable[list[str]]:
    lines = io.StringIO(text, newline=None)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **options)


def _delimiter(text: str, is_header: HeaderTest) -> str:
    """The delimiter that reveals a header, or else that gives the most regular rows."""
    from clevercsv.detect_pattern import pattern_score
    from clevercsv.dialect import SimpleDialect

    sample = text.lstrip()[:_SAMPLE_CHARACTERS]
    tops = {
        mark: [row for _, row in first_rows(map(tuple, _records(sample, mark)))]
        for mark in _DELIMITERS
    }
    headed = [mark for mark, top in tops.items() if any(len(r) > 1 and is_header(r) for r in top)]
    if not headed and any(map(is_header, tops[","][:1])):
        return _NO_DELIMITER
    # Commas in some of the sentences do not make a list of sentences a table.
    usual = [mark for mark, top in tops.items() if sum(len(r) > 1 for r in top) > len(top) * 0.6]
    # A tab in every row is no accident, as a comma may be.
    candidates = headed or (["\t"] if "\t" in usual else usual)
    return max(
        candidates,
        key=lambda mark: pattern_score(sample, SimpleDialect(mark, '"', "")),
        default=_NO_DELIMITER,
    )


def _read_delimited(content: bytes, is_header: HeaderTest, encoding: str | None) -> Sheet:
    text, encoding = _decode(content, encoding)
    delimiter = _delimiter(text, is_header)
    form = f"{encoding}, {_DELIMITERS.get(delimiter, '줄')} 구분"
    # Scripts write tab-separated files and plain lists with no quoting, so " is then a letter.
    may_be_unquoted = delimiter in ("\t", _NO_DELIMITER)
    rows: list[Row] = []
    try:
        _collect(_records(text, delimiter, strict=True), rows)
        if not (delimiter == "\t" and any(map(_swallows_rows, rows))):
            return Sheet("", form, rows, is_delimited=True)
    except csv.Error:
        if not may_be_unquoted:
            raise _unreadable_row(len(rows) + 1) from None
    try:
        rows = []
        _collect(_records(text, delimiter, quoting=csv.QUOTE_NONE), rows)
    except csv.Error:
        raise _unreadable_row(len(rows) + 1) from None
    return Sheet("", f"{form}, 큰따옴표는 글자로 읽음", rows, is_delimited=True)


def _swallows_rows(row: Row) -> bool:
    """Whether two stray quotes have made one cell out of several whole tab-separated rows."""
    lines = "\t".join(row).split("\n")
    return len(lines) > 1 and len(row) > 1 and all(x.count("\t") == len(row) - 1 for x in lines)


def _unreadable_row(number: int) -> CourseError:
    return CourseError(
        f"{number:,}행의 큰따옴표가 짝이 맞지 않거나 "
        f"한 칸이 {csv.field_size_limit():,}자를 넘습니다. "
        '그 행을 고치세요. 큰따옴표로 감싼 글 안의 "는 ""로 적습니다.'
    )
