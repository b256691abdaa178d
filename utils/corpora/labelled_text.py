"""A student's own table, with an account of every row that was not used."""

import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from utils.corpora import columns
from utils.corpora.sheets import Sheet, first_rows, is_blank, read_sheets
from utils.errors import CourseError
from utils.progress import in_notebook
from utils.text import normalize

ROWS_TO_SPLIT = 3  # a class needs one each for training, validation and the test
_LISTED = 5
_WHOLE_NUMBER = re.compile(r"([-+]?\d+)[.,]00?")
_EXCEL_ERRORS = {"#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"}


@dataclass(frozen=True, repr=False)
class Table:
    """What was read from a file. Rows are indexed by their number in Excel."""

    path: Path
    form: str
    cells: pd.DataFrame  # every column of every row under the header
    chosen: dict[str, str]  # the names of the columns that became `text` and `label`
    rows: pd.DataFrame
    left_out: dict[str, list[int]]  # row numbers by reason
    remarks: tuple[str, ...] = ()

    def without(self, unwanted: "pd.Series[bool]", reason: str) -> "Table":
        numbers = self.rows.index[unwanted].tolist()
        left_out = self.left_out | ({reason: numbers} if numbers else {})
        return replace(self, rows=self.rows[~unwanted], left_out=left_out)

    def notes(self) -> list[str]:
        """Everything that the student should check against the file."""
        omitted = [f"뺀 행: {why} {_row_list(numbers)}" for why, numbers in self.left_out.items()]
        return [*omitted, *self.remarks]

    def __repr__(self) -> str:
        chosen = ", ".join(f"{role}='{name}'" for role, name in self.chosen.items())
        classes = f", 클래스 {self.rows['label'].nunique():,}개" if "label" in self.rows else ""
        return "\n".join(
            [
                f"파일: {self.path.name} ({self.form})",
                f"열: {', '.join(self.cells.columns)} → {chosen}",
                f"쓰는 행: {len(self.rows):,}개{classes}",
                *self.notes(),
            ]
        )


def read_labelled_text(
    path: str | Path,
    text: str | None = None,
    label: str | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """A CSV, TSV or xlsx file's `text` and `label`, both strings. Prints what it left out."""
    table = read_labelled_table(path, text, label, sheet=sheet, encoding=encoding)
    for note in table.notes():
        print(f"[주의] {note}", file=sys.stdout if in_notebook() else sys.stderr)
    return table.rows.reset_index(drop=True)


def read_labelled_table(
    path: str | Path,
    text: str | None = None,
    label: str | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """The rows that have both a text and a label, repeats included."""
    table = _read(path, {columns.TEXT: text, columns.LABEL: label}, sheet, encoding)
    labels, merged = _one_spelling_each(table.rows["label"])
    table = replace(table, rows=table.rows.assign(label=labels))
    table = table.without(table.rows["text"] == "", "글이 없음")
    table = table.without(table.rows["label"] == "", "레이블이 없음")
    table = table.without(table.rows.isin(_EXCEL_ERRORS).any(axis=1), "#N/A 같은 엑셀 오류")
    require_classes(table)
    counts = table.rows["label"].value_counts()
    rare = [f"'{name[:30]}'" for name in counts.index[counts < ROWS_TO_SPLIT]]
    remarks = {"같은 레이블로 합침": merged, "한두 번만 나온 레이블(오타일까요?)": rare}
    found = (f"{title}: {_some(items)}" for title, items in remarks.items() if items)
    return replace(table, remarks=(*table.remarks, *found))


def read_unlabelled_table(
    path: str | Path,
    text: str | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """The rows of a file that is to be labelled, even those whose text is empty."""
    table = _read(path, {columns.TEXT: text}, sheet, encoding)
    if not table.rows["text"].any():
        raise CourseError(f"'{table.chosen['text']}' 열에 글이 없습니다. 파일을 확인하세요.")
    return table


def require_classes(table: Table) -> None:
    """Refuse a table from which no classifier can be trained and tested."""
    counts, column = table.rows["label"].value_counts(), table.chosen["label"]
    if len(counts) == 1:
        cause = (
            f"'{column}' 열의 레이블이 '{counts.index[0][:30]}' 한 가지뿐입니다. "
            "분류하려면 클래스가 둘 이상 있어야 합니다."
        )
    elif (counts >= ROWS_TO_SPLIT).sum() < 2:
        cause = (
            f"데이터가 너무 적어서({counts.sum():,}행, '{column}' 열의 레이블 {len(counts):,}가지) "
            f"훈련, 검증, 테스트로 나눌 수 없습니다. {ROWS_TO_SPLIT}행 이상인 클래스가 둘은 "
            "있어야 합니다. 행을 더 모으거나 레이블 열이 맞는지 확인하세요."
        )
    else:
        return
    raise CourseError("\n".join([cause, *table.notes()]))


def _read(
    file: str | Path, wanted: columns.Wanted, sheet_name: str | None, encoding: str | None
) -> Table:
    # Windows' "Copy as path" puts quotes round it.
    path = Path(str(file).strip().strip('"')).expanduser()
    sheets = read_sheets(path, lambda row: columns.is_header(row, wanted), encoding)
    sheets = [sheet for sheet in sheets if first_rows(sheet.rows)]
    if not sheets:
        raise CourseError(f"파일이 비어 있습니다: {path.name}\n내용을 적고 저장했는지 확인하세요.")
    sheet = _choose_sheet(sheets, wanted, sheet_name)
    layout = columns.Layout(sheet.rows, wanted)
    cells, left_out = _cells(sheet, layout)
    chosen = {
        role.option: layout.names[at] for role, at in zip(wanted, layout.choose(), strict=True)
    }
    rows = pd.DataFrame({option: cells[name] for option, name in chosen.items()})
    rows["text"] = rows["text"].map(_clean).astype(str)

    remarks = [f"읽지 않은 시트: '{other.name}'" for other in sheets if other is not sheet]
    if layout.header is None:
        remarks.append("열 이름이 없는 표로 보고 첫 행부터 읽었습니다.")
    # Often the rest of a text that was cut at a comma.
    margin = {layout.names[place] for place in layout.unnamed() if place} - set(chosen.values())
    if numbers := cells.index[(cells[list(margin)] != "").any(axis=1)].tolist():
        remarks.append(f"이름 없는 열의 값은 쓰지 않음: {_row_list(numbers)}")
    oddities = {"\ufffd": "깨진 글자(\ufffd)가 든 글"}
    if sheet.is_delimited:  # where a stray pair of quotes can join rows
        oddities["\n"] = "여러 줄로 된 글"
    for mark, title in oddities.items():
        if numbers := rows.index[rows["text"].str.contains(mark, regex=False)].tolist():
            remarks.append(f"{title}: {_row_list(numbers)}")
    return Table(path, sheet.form, cells, chosen, rows, left_out, tuple(remarks))


def _choose_sheet(sheets: list[Sheet], wanted: columns.Wanted, name: str | None) -> Sheet:
    if name and not sheets[0].is_delimited:
        fitting = [sheet for sheet in sheets if normalize(sheet.name) == normalize(name)]
    else:
        fitting = [
            sheet
            for sheet in sheets
            if len(sheets) == 1
            or any(columns.is_header(row, wanted) for _, row in first_rows(sheet.rows))
        ]
        # A short sheet of instructions may have such a header while the data has another.
        if fitting and len(fitting[0].rows) < max(len(sheet.rows) for sheet in sheets):
            fitting = []
    if len(fitting) != 1:
        names = ", ".join(f"'{sheet.name}'" for sheet in sheets)
        raise CourseError(
            f'어느 시트를 읽을지 알 수 없습니다. 후보: {names}\nsheet="시트 이름"으로 골라 주세요.'
        )
    return fitting[0]


def _cells(sheet: Sheet, layout: columns.Layout) -> tuple[pd.DataFrame, dict[str, list[int]]]:
    kept, left_out = {}, defaultdict(list)
    for number, row in enumerate(sheet.rows, start=1):
        if is_blank(row) or (layout.header and number == layout.start):
            continue
        if number <= layout.top:
            left_out["표 위의 제목"].append(number)
        elif layout.is_repeated_header(row):
            left_out["되풀이된 열 이름"].append(number)
        elif sheet.is_delimited and not is_blank(row[layout.width :]):
            raise CourseError(
                f"{number:,}행의 칸이 {len(row)}개로 표의 {layout.width}칸보다 많습니다. "
                "글 속에 쉼표 같은 구분 문자가 있으면 그 글을 큰따옴표로 감싸세요."
            )
        else:
            kept[number] = row
    cells = {
        name: [columns.cell_at(row, place) for row in kept.values()]
        for place, name in enumerate(layout.names)
    }
    return pd.DataFrame(cells, index=list(kept), dtype=str), dict(left_out)


def _clean(text: str) -> str:
    """The text as written, but for composed Hangul, one kind of line end and no outer spaces."""
    plain = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    return _nfc(plain) if normalize(plain) else ""


def plain_label(label: str) -> str:
    """Without stray spaces, and with 5.0 written as 5."""
    label = normalize(label)
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(label)) else label


def _one_spelling_each(labels: pd.Series) -> tuple[pd.Series, list[str]]:
    """Each label in the commonest of its spellings, and a list of those that were changed."""
    written = Counter(labels.tolist())
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for label, count in written.items():
        spellings[plain_label(label).casefold()][plain_label(label)] += count
    commonest = {key: counts.most_common(1)[0][0] for key, counts in spellings.items()}
    chosen = {x: commonest[plain_label(x).casefold()] for x in written}
    merged = [f"'{old}' → '{new}'" for old, new in chosen.items() if new and _nfc(old) != new]
    return labels.map(chosen).astype(str), merged


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _row_list(numbers: Sequence[int]) -> str:
    return f"{len(numbers):,}개({_some([f'{n}행' for n in numbers[: _LISTED + 1]])})"


def _some(items: Sequence[str]) -> str:
    return ", ".join(items[:_LISTED]) + " …" * (len(items) > _LISTED)
