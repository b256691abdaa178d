"""What Sphinx lacks for this course: Korean search, and equations that need no network."""

import re
from importlib.resources import files

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.search import SearchLanguage
from sphinx.writers.html5 import HTML5Translator

from utils.export.markup import mathml

ASSETS = files("utils.export") / "assets"
_WORD = re.compile(r"([가-힣]+)|[^\W가-힣]+")


class KoreanSearch(SearchLanguage):
    """Indexes every beginning of a Korean word, so that 패딩 finds 패딩을 and 패딩합니다."""

    lang = "ko"
    language_name = "Korean"
    js_splitter_code = (ASSETS / "search.js").read_text(encoding="utf-8")

    def split(self, input: str) -> list[str]:
        # Many people type a term such as 교사 강요 without its space.
        joined = (re.sub("[ -]", "", term) for term in self.options["terms"] if term in input)
        return [
            word[0][:end]
            for word in _WORD.finditer(" ".join([input, *joined]))
            for end in range(1 if word[1] else len(word[0]), len(word[0]) + 1)
        ]


def _inline_equation(writer: HTML5Translator, node: nodes.math) -> None:
    writer.body.append(mathml(node.astext(), is_display=False))
    raise nodes.SkipNode


def _displayed_equation(writer: HTML5Translator, node: nodes.math_block) -> None:
    writer.body.append(f'<div class="equation">{mathml(node.astext(), is_display=True)}</div>')
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_search_language(KoreanSearch)
    app.add_html_math_renderer("mathml", (_inline_equation, None), (_displayed_equation, None))
