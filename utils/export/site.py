"""The saved lessons as a static site, built by Sphinx."""

import io
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.docutils import docutils_namespace, patch_docutils

from utils.course.lessons import Lesson
from utils.course.revision import digests
from utils.errors import CourseError
from utils.export import fonts, site_pages
from utils.export.sphinx_extension import ASSETS

_SETTINGS = {
    "project": site_pages.TITLE,
    "language": "ko",
    "extensions": ["myst_parser", "utils.export.sphinx_extension"],
    "source_suffix": {".ipynb": "markdown"},
    "myst_enable_extensions": ["dollarmath"],
    "myst_dmath_allow_labels": False,
    "myst_update_mathjax": False,
    # It would turn the -- of a command line into a dash.
    "smartquotes": False,
    "html_theme": "furo",
    "html_title": site_pages.TITLE,
    "html_math_renderer": "mathml",
    "html_css_files": ["course.css"],
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_use_index": False,
}


@dataclass(frozen=True)
class Site:
    files: dict[str, bytes]  # by relative path
    warnings: str  # Sphinx's, such as a link that leads nowhere


def build(lessons: Sequence[Lesson]) -> Site:
    labels = {"locales/ko/LC_MESSAGES/sphinx.po": (ASSETS / "theme.po").read_bytes()}
    terms = [term.korean for digest in digests(lessons) for term in digest.terms]
    settings = _SETTINGS | {"html_search_options": {"terms": terms}}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        source, built, trees = (Path(scratch, name) for name in ("source", "built", "trees"))
        for name, content in (site_pages.sources(lessons) | labels).items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_bytes(content)
        warnings = io.StringIO()
        with patch_docutils(), docutils_namespace():
            app = Sphinx(source, None, built, trees, "html", settings, None, warnings)
            try:
                app.build()
            except SphinxError as error:
                raise CourseError(f"사이트를 만들지 못했습니다.\n{error}") from None
        paths = (path for path in built.rglob("*") if path.is_file())
        files = {path.relative_to(built).as_posix(): path.read_bytes() for path in paths}
    pages = b"".join(content for name, content in files.items() if name.endswith(".html"))
    equations = "".join(re.findall(r"<math.*?</math>", pages.decode(), re.DOTALL))
    styles = [(ASSETS / name).read_text(encoding="utf-8") for name in ("math.css", "site.css")]
    files["_static/course.css"] = "".join(
        [*styles, fonts.font_face(fonts.MATH, equations)]
    ).encode()
    # GitHub Pages otherwise leaves out the folders that begin with an underscore.
    files[".nojekyll"] = b""
    return Site(files, warnings.getvalue())
