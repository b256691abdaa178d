"""What there is to revise, read out of the lessons' own prose. Texts are Markdown."""

import posixpath
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from utils import settings
from utils.course.lessons import Lesson, all_lessons
from utils.errors import CourseError

REVIEW_CHAPTER = "8_review"

_TRAP = re.compile(
    r"### (?P<title>[^\n]+)\s+- \*\*흔한 표현\*\*: (?P<usual>.+?)\s+"
    r"- \*\*정확한 표현\*\*: (?P<exact>.+)",
    re.DOTALL,
)
_SUMMARY = re.compile(r"^## 요약\n(.*?)(?=^## |\Z)", re.DOTALL | re.MULTILINE)
_HEADING_OR_EQUATION = re.compile(
    r"^#+ (?:\d+\. )?([^\n]+)|\$\$(.+?)\$\$", re.DOTALL | re.MULTILINE
)
# Three Latin letters in a row tell an English name from a remark such as (46) or (T, F).
_TERM = re.compile(r"\*\*[①-⑨ ]*([^*\n]+)\*\*\((?=[^()]*[A-Za-z]{3})([A-Za-z][^()`$*\n]*)\)")
# A table whose corner is empty sets things side by side.
_COMPARISON = re.compile(r"^\| +\|.*\n(?:\|.*\n?)+", re.MULTILINE)
_LESSON_LINK = re.compile(r"(?<=\]\()[^()\s]+\.ipynb")


@dataclass(frozen=True)
class Trap:
    title: str
    usual: str
    exact: str


@dataclass(frozen=True)
class Formula:
    name: str
    latex: str
    is_named: bool  # otherwise `name` is only the heading above it


@dataclass(frozen=True)
class Comparison:
    id: str
    table: str

    def _rows(self) -> list[list[str]]:
        lines = self.table.strip().splitlines()
        header, _, *body = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
        # A table that names its corner has its subjects down the side.
        return [*map(list, zip(header, *body, strict=True))] if header[0] else [header, *body]

    def title(self) -> str:
        return " / ".join(self._rows()[0][1:])

    def aspects(self) -> list[str]:
        return [row[0] for row in self._rows()[1:]]


@dataclass(frozen=True)
class Term:
    korean: str
    english: str
    paragraph: str  # the one that introduces it

    @property
    def key(self) -> str:
        return f"{self.korean}/{self.english.partition(',')[0].lower()}"


@dataclass(frozen=True)
class Digest:
    """One lesson's part. Its links lead from any chapter's folder."""

    lesson: Lesson
    title: str
    summary: str
    formulas: list[Formula]
    comparisons: list[Comparison]
    traps: list[Trap]
    terms: list[Term]  # only those that no earlier lesson has


def digests(lessons: Iterable[Lesson] | None = None) -> list[Digest]:
    """A digest of each taught lesson."""
    names, listed = _data("formula_names"), _data("comparisons")["comparison"]
    known_terms: set[str] = set()
    found = []
    for lesson in all_lessons() if lessons is None else lessons:
        if lesson.chapter in ("", REVIEW_CHAPTER):
            continue
        cells = list(_markdown_cells(lesson))
        prose = "\n\n".join(source for source, _ in cells)
        summary = "".join(_SUMMARY.findall(prose))
        tables = list(_listed_tables(prose, [c for c in listed if c["lesson"] == lesson.number]))
        tables += (
            Comparison(f"{lesson.number}-summary-{place}", table)
            for place, table in enumerate(_COMPARISON.findall(summary))
        )
        digest = Digest(
            lesson=lesson,
            title=lesson.title(),
            summary=_COMPARISON.sub("", summary).strip(),
            formulas=list(_formulas(_SUMMARY.sub("", prose), names.get(lesson.number, {}))),
            comparisons=tables,
            traps=[_trap(source, lesson) for source, tags in cells if "trap" in tags],
            terms=list(_new_terms(prose, known_terms)),
        )
        found.append(digest)
    return found


def _data(name: str) -> dict[str, Any]:
    return tomllib.loads((settings.DATA / "review" / f"{name}.toml").read_text(encoding="utf-8"))


def _markdown_cells(lesson: Lesson) -> Iterator[tuple[str, list[str]]]:
    def from_any_chapter(link: re.Match[str]) -> str:
        return posixpath.normpath(f"../{lesson.chapter}/{link[0]}")

    for cell in lesson.read()["cells"]:
        if cell["cell_type"] == "markdown":
            source = _LESSON_LINK.sub(from_any_chapter, "".join(cell["source"]))
            yield source, cell["metadata"].get("tags", [])


def _trap(source: str, lesson: Lesson) -> Trap:
    if not (parts := _TRAP.search(source.strip())):
        raise CourseError(
            f"레슨 {lesson.number}의 함정 셀을 읽을 수 없습니다: {source[:40]!r}\n"
            "'### 제목', '- **흔한 표현**: ', '- **정확한 표현**: ' 순서로 적어 주세요."
        )
    return Trap(**parts.groupdict())


def _listed_tables(prose: str, entries: list[dict[str, str]]) -> Iterator[Comparison]:
    for entry in entries:
        if "table" in entry:
            yield Comparison(entry["id"], entry["table"])
        elif table := re.search(rf"(?m)^{re.escape(entry['header'])}.*(?:\n\|.*)+", prose):
            yield Comparison(entry["id"], table[0])


def _formulas(prose: str, names: dict[str, str]) -> Iterator[Formula]:
    section = ""
    for heading, latex in _HEADING_OR_EQUATION.findall(prose):
        section = heading or section
        if latex:
            name = next((name for name, piece in names.items() if piece in latex), None)
            yield Formula(name or section, " ".join(latex.split()), is_named=name is not None)


def _new_terms(prose: str, known: set[str]) -> Iterator[Term]:
    for line in prose.splitlines():
        for korean, english in _TERM.findall(line):
            term = Term(korean, english, line.removeprefix("- "))
            if term.key not in known:
                known.add(term.key)
                yield term
