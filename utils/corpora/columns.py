"""Finding a sheet's header, and which of its columns hold the text and the label."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from utils.corpora.sheets import MAX_CELLS, MAX_COLUMNS, Row, first_rows, is_blank, too_large
from utils.errors import CourseError
from utils.text import normalize

_INSPECTED_ROWS = 2_000
_LISTED_NAMES = 12
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_WORD_GAP = re.compile(r"[\s_.\-]+|(?<=[a-z])(?=[A-Z])")
_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?")
_LONGEST_USUAL_NAME = 24


def _spelling(name: str) -> str:
    return normalize(name).casefold()


def _looks_like_text(cells: Sequence[str]) -> bool:
    """Mostly different, mostly more than one word, and more than dates or numbers."""
    worded = [cell for cell in cells if any(map(str.isalpha, cell[:200]))]
    has_phrases = sum(" " in cell or len(cell) > 20 for cell in worded) > len(cells) / 4
    return has_phrases and len(set(cells)) > min(len(cells) / 2, 50)


def _looks_like_labels(cells: Sequence[str]) -> bool:
    return 2 <= len(set(cells)) <= len(cells) / 2 and not _looks_like_text(cells)


@dataclass(frozen=True)
class Role:
    """What a column is wanted for, the names that it usually has, and how its cells look."""

    option: str
    korean: str
    usual_names: tuple[str, ...]
    fits: Callable[[Sequence[str]], bool]

    def is_usual(self, name: str) -> bool:
        """By its last word, since `review_text` is a text and `review_id` is not."""
        if len(name) > 100:
            return False
        bare = _REMARK.sub("", normalize(name)).strip()
        words = _WORD_GAP.split(bare)
        last = words[-1].casefold()
        is_short = len(bare) <= _LONGEST_USUAL_NAME and len(words) <= 3
        return is_short and any(
            last in (usual, f"{usual}s") if usual.isascii() else last.endswith(usual)
            for usual in self.usual_names
        )


_TEXT_NAMES = (
    "text review document sentence comment content message body tweet utterance question "
    "텍스트 리뷰 문장 내용 본문 댓글 후기 질문 의견 상품평 메시지 발화"
)
_TITLE_NAMES = ("title", "headline", "제목")
_LABEL_NAMES = (
    "label class category sentiment rating star score target intent topic emotion polarity "
    "레이블 라벨 평점 별점 점수 감성 감정 분류 범주 카테고리 유형 클래스 정답 의도 주제 긍부정"
)
TEXT = Role("text", "글", (*_TEXT_NAMES.split(), *_TITLE_NAMES), _looks_like_text)
LABEL = Role("label", "레이블", tuple(_LABEL_NAMES.split()), _looks_like_labels)
Wanted = dict[Role, str | None]  # each role, with the column name that the student gave for it


def is_header(row: Sequence[str], wanted: Wanted) -> bool:
    """Whether the row has a different cell to name each wanted column."""
    naming = [
        {place for place, cell in enumerate(row) if _names(cell, role, given)}
        for role, given in wanted.items()
    ]
    return all(naming) and len(set().union(*naming)) >= len(wanted)


def _names(cell: str, role: Role, given: str | None) -> bool:
    return _spelling(cell) == _spelling(given) if given else role.is_usual(cell)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def cell_at(row: Row, place: int) -> str:
    return row[place] if place < len(row) else ""


class Layout:
    """Where the data begins in a sheet that is not empty, and what its columns are called."""

    def __init__(self, rows: list[Row], wanted: Wanted) -> None:
        self.wanted = wanted
        top = first_rows(rows)
        filled = [row for row in rows[top[0][0] :] if not is_blank(row)]
        # Spread over the sheet, which may be sorted by label.
        self._sample = filled[:: len(filled) // _INSPECTED_ROWS + 1]
        width = Counter(map(_filled, self._sample)).most_common(1)[0][0]
        # A title fills fewer cells than the table under it.
        wide = [(index, row) for index, row in top if _filled(row) >= min(width, 2)] or top
        first = next(((i, row) for i, row in wide if _filled(row) >= width), wide[0])
        # In a list of sentences, one far down may happen to end in 후기.
        near = wide[:3] if width == 1 else wide
        named = next(((i, row) for i, row in near if self._is_named(row)), None)
        index, row = named or first
        self.header: Row | None = row if named or self._is_unlike_data(row, width) else None
        self.top = index if self.header else wide[0][0]
        self.start = self.top + bool(self.header)
        titles = {title for place, title in top if place < self.top}
        self._sample = [row for row in self._sample if row != self.header and row not in titles]
        self.width = len(self.header or ()) or Counter(map(len, filled)).most_common(1)[0][0]
        self.names = _column_names(self.header or (), _used_width(filled))

    def _is_named(self, row: Row) -> bool:
        is_bare = _filled(row) > 1 or any(self.wanted.values()) or " " not in "".join(row).strip()
        return is_bare and is_header(row, self.wanted) and self._never_recurs(row)

    def _is_unlike_data(self, row: Row, width: int) -> bool:
        has_number = any(_NUMBER.fullmatch(cell.strip()) for cell in row)
        return width > 1 and not has_number and self._never_recurs(row)

    def _never_recurs(self, row: Row) -> bool:
        """A label comes again further down its column, which a column's name does not."""
        names = list(map(_spelling, row))
        for other in self._sample:
            equal = [a == _spelling(b) for a, b in zip(names, other, strict=False) if a]
            if any(equal) and not all(equal):
                return False
        return self._sample.count(row) < 3 or is_header(row, self.wanted)

    def is_repeated_header(self, row: Row) -> bool:
        """As in files that were joined, where the second may begin with a byte order mark."""
        header = self.header
        return bool(header and row[1:] == header[1:] and row[0].lstrip("\ufeff") == header[0])

    def choose(self) -> list[int]:
        """The place of each wanted column. Where several would do, the student must say."""
        places = {role: self._given(role, name) for role, name in self.wanted.items() if name}
        if len(set(places.values())) < len(places):
            raise CourseError("text와 label에 같은 열을 적었습니다. 서로 다른 열을 고르세요.")
        used = [place for place in range(len(self.names)) if self._is_in_use(place)]
        # The label is the easier to tell, and of two columns it leaves only one for the text.
        for role in reversed(self.wanted):
            if role not in places:
                free = [place for place in used if place not in places.values()]
                places[role] = self._guess(role, free)
        return [places[role] for role in self.wanted]

    def unnamed(self) -> list[int]:
        """The places for which the header has no name."""
        places = range(len(self.names)) if self.header else ()
        return [place for place in places if not cell_at(self.header or (), place).strip()]

    def _is_in_use(self, place: int) -> bool:
        """A few notes in the margin are not a column."""
        fewest = len(self._sample) / 10 if place in self.unnamed() else 0
        return len(self._cells(place)) > fewest

    def _cells(self, place: int) -> list[str]:
        return [cell for row in self._sample if (cell := cell_at(row, place).strip().casefold())]

    def _given(self, role: Role, name: str) -> int:
        spellings = list(map(_spelling, self.names))
        if _spelling(name) not in spellings:
            raise self._ask(f"'{name}' 열이 없습니다.", role, range(len(self.names)))
        return spellings.index(_spelling(name))

    def _guess(self, role: Role, free: list[int]) -> int:
        headings = [cell_at(self.header or (), place) for place in range(len(self.names))]
        # A named column counts even if it is empty, or another would silently take its place.
        named = [place for place, name in enumerate(headings) if role.is_usual(name)]
        named = [place for place in named if place in free or not self._cells(place)]
        if named and all(_spelling(headings[place]).endswith(_TITLE_NAMES) for place in named):
            # Beside a title there is often a body, under a name that we do not know.
            named = [place for place in free if place in named or role.fits(self._cells(place))]
        exact = [place for place in named if _spelling(headings[place]) == role.option]
        fitting = [place for place in named or free if role.fits(self._cells(place))]
        candidates = exact or (named if len(named) == 1 else fitting) or named or free
        if len(candidates) == 1 and (named or fitting or role is TEXT):
            return candidates[0]
        if len(free) < 2:
            raise CourseError(
                f"{role.korean}이 든 열을 찾지 못했습니다. 글과 레이블을 서로 다른 열에 적고, "
                "첫 행에 '글 내용', '레이블'처럼 열 이름을 붙이세요."
            )
        raise self._ask(f"어느 열이 {role.korean}인지 알 수 없습니다.", role, candidates)

    def _ask(self, cause: str, role: Role, places: Sequence[int]) -> CourseError:
        names = [self.names[place][:60] for place in places[:_LISTED_NAMES]]
        listed = ", ".join(f"'{name}'" for name in names) + " …" * (len(places) > len(names))
        return CourseError(f'{cause} 후보: {listed}\n{role.option}="열 이름"으로 골라 주세요.')


def _used_width(rows: list[Row]) -> int:
    """Up to the last column that holds anything, since formatting alone also makes cells."""
    width = 0
    for row in rows:
        if not is_blank(row[width:]):
            width = 1 + max(place for place, cell in enumerate(row) if cell.strip())
    if width > MAX_COLUMNS or width * len(rows) > MAX_CELLS:
        raise too_large(f"{MAX_COLUMNS:,}열, {MAX_CELLS:,}칸")
    return width


def _column_names(header: Row, width: int) -> list[str]:
    """Distinct names: a column with none, or with another's, gets its letter in Excel."""
    from openpyxl.utils import get_column_letter

    names = [normalize(cell_at(header, place)) for place in range(width)]
    counts = Counter(map(_spelling, names))
    return [
        name
        if name and counts[_spelling(name)] == 1
        else f"{name} {get_column_letter(place + 1)}열".strip()
        for place, name in enumerate(names)
    ]
