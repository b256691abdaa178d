"""Where a run's files go, and predictions as a workbook for Excel."""

import tempfile
from itertools import count
from pathlib import Path

import pandas as pd

from utils import settings
from utils.corpora.labelled_text import Table
from utils.corpora.sheets import MAX_ROWS
from utils.errors import CourseError
from utils.files import replacing
from utils.project.classifier import TextClassifier

_CELL_CHARACTERS = 32_767  # Excel's limit, in UTF-16 units
_CUT_MARK = " …(잘림)"


def new_results_folder(table: Table) -> Path:
    """An empty numbered folder beside the table, so that no run overwrites another's files."""
    here, parent = Path.cwd().resolve(), table.path.resolve().parent
    # The course's own folders stay clean, and an installed one may be read-only.
    if parent.is_relative_to(settings.DATA):
        parent = here
        if here.is_relative_to(settings.NOTEBOOKS) or here == settings.ROOT:
            parent = Path(tempfile.mkdtemp(prefix="dlnlp-"))
    folders = (parent / f"{table.path.stem}_results_{number}" for number in count(1))
    while True:
        try:
            (folder := next(folders)).mkdir()
        except FileExistsError:
            continue
        except OSError as error:
            raise CourseError(
                f"결과 폴더를 만들 수 없습니다({error.strerror}): {folder}\n"
                "표 파일을 문서 폴더처럼 쓸 수 있는 곳으로 옮기세요."
            ) from None
        return folder.relative_to(here) if folder.is_relative_to(here) else folder


def label_table(classifier: TextClassifier, table: Table) -> pd.DataFrame:
    """Every row and column of the table, followed by the predicted class and its probability."""
    predictions = classifier.predict(table.rows["text"]).set_axis(table.rows.index)
    while not set(predictions.columns).isdisjoint(table.cells.columns):
        predictions = predictions.add_prefix("새 ")
    return table.cells.join(predictions)


def write_workbook(rows: pd.DataFrame, path: str | Path) -> None:
    """An .xlsx file, since a CSV file cannot tell Excel that `=1+1` or `007` is text."""
    import xlsxwriter

    path = Path(path).expanduser()
    if path.suffix.lower() != ".xlsx":
        raise CourseError(f"예측 파일의 이름은 .xlsx로 끝나야 합니다: {path.name}")
    if len(rows) >= MAX_ROWS:
        raise CourseError(f"엑셀 시트에는 {MAX_ROWS - 1:,}행까지 들어갑니다. 표를 나눠 주세요.")
    try:
        with replacing(path) as scratch, xlsxwriter.Workbook(scratch) as book:
            sheet = book.add_worksheet("예측")
            # The text format keeps a cell text even after the student edits it.
            as_text, as_share = (book.add_format({"num_format": code}) for code in ("@", "0.0%"))
            header = book.add_format({"num_format": "@", "bold": True, "bottom": 1})
            for place, (name, column) in enumerate(rows.items()):
                sheet.write_string(0, place, _fitted(str(name)), header)
                longest = max(len(str(value)) for value in [name, *column.iloc[:200]])
                is_share = column.dtype.kind == "f"
                sheet.set_column(place, place, 10 if is_share else min(80, 4 + 1.7 * longest))
                for row, value in enumerate(column.tolist(), start=1):
                    if pd.isna(value) or value == "":
                        continue
                    if is_share:
                        sheet.write_number(row, place, value, as_share)
                    else:
                        sheet.write_string(row, place, _fitted(str(value)), as_text)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(rows), len(rows.columns) - 1)
    except (OSError, xlsxwriter.exceptions.FileCreateError):
        raise CourseError(
            f"예측을 저장하지 못했습니다: {path}\n엑셀에서 이 파일을 닫고, 남은 용량을 확인하세요."
        ) from None


def _fitted(text: str) -> str:
    if len(text) * 2 <= _CELL_CHARACTERS or len(text.encode("utf-16-le")) <= 2 * _CELL_CHARACTERS:
        return text
    room = 2 * (_CELL_CHARACTERS - len(_CUT_MARK))
    return text.encode("utf-16-le")[:room].decode("utf-16-le", "ignore") + _CUT_MARK
