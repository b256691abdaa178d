"""The lessons' Markdown as HTML for a page that stands alone."""

import re
from collections.abc import Callable
from typing import Any

from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

from utils.errors import CourseError

_CONVERTER = LatexToMathML(fancy_error=False)
_GAP = re.compile(r",?\s*\\q?quad\b")
_OPENING, _CLOSING = re.compile(r"\\(?:begin|left)\b"), re.compile(r"\\(?:end|right)\b")


def pieces(latex: str, is_display: bool) -> list[str]:
    """The equations that share a displayed line. A browser can wrap only between them."""
    parts = _GAP.split(latex)
    stand_alone = all(len(_OPENING.findall(p)) == len(_CLOSING.findall(p)) for p in parts)
    return parts if is_display and stand_alone else [latex]


def mathml(latex: str, is_display: bool) -> str:
    """An equation that a browser draws by itself, with no script."""
    parts = pieces(latex, is_display)
    try:
        return " ".join(
            _CONVERTER.convert_with_local_state(part, displaystyle=is_display) for part in parts
        )
    except LatexError as error:
        raise CourseError(
            f"수식을 읽을 수 없습니다: {latex}\n레슨에서 이 수식을 고쳐 주세요. ({error})"
        ) from None


def renderer(equation: Callable[[str, bool], str]) -> MarkdownIt:
    """A renderer for which `<pad>` is text and a link to a lesson is only its label."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    markdown.use(
        dollarmath_plugin,
        allow_labels=False,
        renderer=lambda latex, options: equation(latex, options["display_mode"]),
    )
    for rule in ("link_open", "link_close"):
        markdown.add_render_rule(rule, _nothing)
    return markdown


def _nothing(*_: Any) -> str:
    return ""
