"""A saved lesson as MyST Markdown and pictures, which is what Sphinx is given."""

import base64
import io
import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from typing import Any

from PIL import Image

from utils.course.contents import CHAPTERS, TITLE, contents
from utils.course.lessons import Lesson
from utils.course.saving import CORPUS_ROWS_TAG

_INTRODUCTION = (
    "레슨과 저장된 실행 결과를 읽는 사이트입니다. "
    "셀을 실행하거나 입력 상자와 슬라이더를 쓰려면 컴퓨터에서 `dlnlp lab`으로 여세요."
)
# On a phone the theme's own box is hidden in the menu.
_SEARCH_BOX = (
    '<form class="front-search" action="search.html">'
    '<input type="search" name="q" placeholder="예: 패딩 마스크" aria-label="검색어">'
    "<button>검색</button></form>"
)
_NO_ROWS = "(말뭉치의 원문은 싣지 않습니다. 이 셀을 직접 실행하면 볼 수 있습니다.)"


def sources(lessons: Sequence[Lesson]) -> dict[str, bytes]:
    """Contents by relative path. A page keeps its notebook's name, so links need no change."""
    files = {"index.ipynb": _front_page(lessons).encode()}
    for lesson in lessons:
        pictures: dict[str, bytes] = {}
        cells = lesson.read()["cells"]
        blocks = [block for cell in cells for block in _cell(cell, lesson, pictures)]
        files |= {lesson.relative_path.as_posix(): "\n\n".join(blocks).encode(), **pictures}
    return files


def _front_page(lessons: Sequence[Lesson]) -> str:
    blocks = [f"# {TITLE}", _INTRODUCTION, _SEARCH_BOX, "## 목차", contents()]
    for chapter, members in groupby(lessons, key=lambda lesson: lesson.chapter):
        caption = [f":caption: {CHAPTERS[chapter]}"] if chapter in CHAPTERS else []
        pages = [lesson.relative_path.as_posix() for lesson in members]
        blocks.append(_fenced("{toctree}", "\n".join([":hidden:", *caption, "", *pages])))
    return "\n\n".join(blocks)


def _cell(cell: dict[str, Any], lesson: Lesson, pictures: dict[str, bytes]) -> Iterator[str]:
    source = "".join(cell["source"])
    if cell["cell_type"] == "markdown":
        yield source
    elif cell["cell_type"] == "code":
        yield _fenced("python", source)
        # Also when someone has run the lesson in place: the rows are not ours to publish.
        if CORPUS_ROWS_TAG in cell["metadata"].get("tags", ()):
            yield _printed(_NO_ROWS)
        else:
            yield from (_output(output, lesson, pictures) for output in cell["outputs"])


def _output(output: dict[str, Any], lesson: Lesson, pictures: dict[str, bytes]) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        number = len(pictures) + 1
        name = f"{lesson.number}-{number}.png"
        pictures[name] = base64.b64decode("".join(data["image/png"]))
        # Given a width, Sphinx links the picture to its full size, for a small screen.
        width = Image.open(io.BytesIO(pictures[name])).width
        options = f":alt: 레슨 {lesson.number}의 그림 {number}\n:width: {min(width, 700)}px"
        return _fenced(f"{{image}} /{name}", options)
    if "text/markdown" in data:
        return "".join(data["text/markdown"])
    if "text/html" in data:
        return _html("".join(data["text/html"]))
    text = output.get("text") or data.get("text/plain") or output.get("evalue", "")
    return _printed("".join(text))


def _printed(text: str) -> str:
    # One line may wrap on a phone. Several may be a matrix, so they scroll.
    is_one_line = "\n" not in text.strip()
    return _html(f"<samp>{escape(text.rstrip())}</samp>") if is_one_line else _fenced("text", text)


def _html(piece: str) -> str:
    return _fenced("{raw} html", f'<div class="output">{piece}</div>')


def _fenced(kind: str, body: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"{fence}{kind}\n{body.rstrip()}\n{fence}"
